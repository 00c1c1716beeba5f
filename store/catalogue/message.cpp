#include "store/catalogue/message.h"

#include <kj/io.h>

#include <cstring>

#include "store/error.h"

namespace catena {
namespace {

kj::Array<capnp::word> aligned_copy(std::string_view bytes) {
  if (bytes.empty() || bytes.size() % sizeof(capnp::word) != 0) {
    throw CorruptData("a stored message of {} bytes is not whole", bytes.size());
  }
  auto words = kj::heapArray<capnp::word>(bytes.size() / sizeof(capnp::word));
  std::memcpy(words.asBytes().begin(), bytes.data(), bytes.size());
  return words;
}

capnp::ReaderOptions limits_for(size_t words) {
  capnp::ReaderOptions options;
  options.traversalLimitInWords += 64 * words;
  return options;
}

}  // namespace

std::string to_bytes(capnp::MessageBuilder& message) {
  std::string bytes(capnp::computeSerializedSizeInWords(message) * sizeof(capnp::word), '\0');
  kj::ArrayOutputStream stream({reinterpret_cast<kj::byte*>(bytes.data()), bytes.size()});
  capnp::writeMessage(stream, message);
  return bytes;
}

Message::Message(std::string_view bytes)
    : words_(aligned_copy(bytes)), reader_(words_, limits_for(words_.size())) {}

}  // namespace catena
