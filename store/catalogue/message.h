#pragma once

#include <string>
#include <string_view>

#include "schema/capnp_prelude.h"

namespace catena {

std::string to_bytes(capnp::MessageBuilder& message);

inline capnp::Data::Reader as_data(std::string_view bytes) {
  return {reinterpret_cast<const kj::byte*>(bytes.data()), bytes.size()};
}
inline std::string_view as_view(capnp::Data::Reader data) {
  return {reinterpret_cast<const char*>(data.begin()), data.size()};
}
inline std::string_view as_view(capnp::Text::Reader text) { return {text.begin(), text.size()}; }

// Reads a message from its own aligned copy of the bytes. The traversal limit follows the
// message's size, and allows for reading it many times over.
class Message {
 public:
  explicit Message(std::string_view bytes);

  // Lives as long as this object.
  template <class Root>
  typename Root::Reader root() {
    return reader_.getRoot<Root>();
  }

 private:
  kj::Array<capnp::word> words_;
  capnp::FlatArrayMessageReader reader_;
};

}  // namespace catena
