#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace catena {

class File;

static_assert(std::endian::native == std::endian::little, "records are mapped as they are stored");

inline constexpr uint32_t kFormatVersion = 2;

// The unit that is checksummed, and tracked for changes.
inline constexpr size_t kBlockSize = 1024;
constexpr uint64_t blocks_in(uint64_t bytes) { return (bytes + kBlockSize - 1) / kBlockSize; }

uint64_t checksum(const void* data, size_t size, uint64_t seed = 0);
inline uint64_t checksum(std::string_view bytes, uint64_t seed = 0) {
  return checksum(bytes.data(), bytes.size(), seed);
}

[[noreturn]] void throw_damaged(std::string_view file, std::string_view what);
// Throws unless this build reads that version.
void check_format_version(std::string_view file, uint64_t version);

// Starts each arena and journal.
struct FileHeader {
  using Magic = std::array<char, 12>;

  Magic magic;
  uint32_t version;
  uint64_t identity;  // ties the file to the manifest

  static void write(File& file, const Magic& magic, uint64_t identity);
  // Throws unless the file has this header and at least `length` bytes.
  static void check(const File& file, const Magic& magic, uint64_t identity, uint64_t length);
};
static_assert(sizeof(FileHeader) == 24);

}  // namespace catena
