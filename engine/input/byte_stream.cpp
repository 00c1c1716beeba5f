#include "engine/input/byte_stream.h"

namespace catena {

std::string_view ByteStream::next_piece() {
  const std::string_view piece = ended_ ? std::string_view() : fill();
  ended_ = piece.empty();
  return piece;
}

std::string_view ByteStream::peek() {
  if (ahead_.empty()) {
    ahead_ = next_piece();
    ahead_is_joined_ = false;
  }
  return ahead_;
}

bool ByteStream::extend() {
  if (ahead_.empty()) return !peek().empty();
  if (ahead_is_joined_) {
    joined_.erase(0, joined_.size() - ahead_.size());
  } else {
    joined_.assign(ahead_);
  }
  // To double again and again would hold a large record twice. Pages that are not used cost
  // nothing.
  constexpr size_t kLargeBytes = size_t{32} << 20, kRoomForLargestRecord = size_t{260} << 20;
  if (joined_.size() > kLargeBytes) joined_.reserve(kRoomForLargestRecord);
  ahead_is_joined_ = true;
  ahead_ = joined_.append(next_piece());
  return !ended_;
}

std::string_view ByteStream::read() {
  const std::string_view piece = peek().substr(0, kPieceBytes);
  skip(piece.size());
  return piece;
}

bool ByteStream::starts_with(std::string_view prefix) {
  while (peek().size() < prefix.size() && prefix.starts_with(ahead_) && extend()) {
  }
  return ahead_.starts_with(prefix);
}

size_t ByteStream::find(char byte, size_t from, size_t limit) {
  for (;;) {
    const size_t found = peek().find(byte, from);
    from = ahead_.size();
    if (found != std::string_view::npos || from >= limit || !extend()) return found;
  }
}

}  // namespace catena
