#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace catena {

inline constexpr size_t kPieceBytes = size_t{128} << 10;

// Bytes as they arrive. Files, decompressors and decoders are streams, stacked on one another.
// A view lasts until the next call that has to wait for input.
class ByteStream {
 public:
  ByteStream() = default;
  virtual ~ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  // What has arrived and is not yet taken. Waits only if that is nothing; empty at the end.
  std::string_view peek();
  // Waits for more, and adds it to what peek() shows. False at the end.
  bool extend();
  void skip(size_t size) { ahead_.remove_prefix(size); }
  // Takes what peek() shows, up to kPieceBytes.
  std::string_view read();

  // Waits only as long as the answer is in doubt.
  bool starts_with(std::string_view prefix);
  // Extends until peek() holds `byte` at or after `from`, holds `limit` bytes, or holds all there
  // is. Returns the byte's offset, or npos.
  size_t find(char byte, size_t from, size_t limit);

 private:
  // The next piece, valid until the next call. Empty only at the end, and then not called again.
  virtual std::string_view fill() = 0;
  std::string_view next_piece();

  std::string_view ahead_;
  std::string joined_;
  bool ahead_is_joined_ = false;
  bool ended_ = false;
};

}  // namespace catena
