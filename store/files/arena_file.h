#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "store/files/format.h"
#include "store/files/mapping.h"
#include "store/files/system.h"

namespace catena {

inline uint64_t block_checksum(uint64_t block, const std::byte* bytes) {
  return checksum(bytes, kBlockSize, block);
}

// An arena file: a header, a region's blocks, and their checksums. Written once and never changed.
class ArenaFile {
 public:
  static constexpr size_t kHeaderSize = 4096;

  // One with no blocks, and no file.
  ArenaFile() = default;
  // Checks the header and the length. Blocks are checked by whoever uses them.
  static ArenaFile open(const std::string& path, uint64_t blocks, uint64_t digest);
  // Durable after sync().
  static ArenaFile write(const std::string& path, const std::byte* data, uint64_t blocks);
  void sync();

  const File& file() const { return file_; }
  uint64_t blocks() const { return blocks_; }
  uint64_t digest() const { return digest_; }

  uint64_t checksum_of(uint64_t block) const { return checksums_.as<uint64_t>()[block] ^ digest_; }
  // Blocks past the end are zero.
  void read(uint64_t block, std::byte* bytes) const;

 private:
  ArenaFile(File file, uint64_t blocks, uint64_t digest);

  File file_;
  uint64_t blocks_ = 0;
  uint64_t digest_ = 0;
  FileView checksums_;
};

}  // namespace catena
