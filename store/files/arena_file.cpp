#include "store/files/arena_file.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace catena {
namespace {

constexpr FileHeader::Magic kMagic{"CatenaArena"};
// The disk works on one piece while the next is hashed and copied.
constexpr uint64_t kBlocksPerWrite = 2048;

uint64_t offset_of(uint64_t block) { return ArenaFile::kHeaderSize + block * kBlockSize; }

}  // namespace

ArenaFile::ArenaFile(File file, uint64_t blocks, uint64_t digest)
    : file_(std::move(file)),
      blocks_(blocks),
      digest_(digest),
      checksums_(file_, offset_of(blocks), blocks * sizeof(uint64_t)) {}

ArenaFile ArenaFile::open(const std::string& path, uint64_t blocks, uint64_t digest) {
  if (blocks == 0) return {};
  File file(path, File::Mode::kRead);
  FileHeader::check(file, kMagic, digest, offset_of(blocks) + blocks * sizeof(uint64_t));
  return {std::move(file), blocks, digest};
}

ArenaFile ArenaFile::write(const std::string& path, const std::byte* data, uint64_t blocks) {
  if (blocks == 0) return {};
  File file(path, File::Mode::kCreate);
  std::vector<uint64_t> checksums(blocks);
  for (uint64_t first = 0; first < blocks; first += kBlocksPerWrite) {
    const uint64_t count = std::min(kBlocksPerWrite, blocks - first);
    for (uint64_t block = first; block < first + count; ++block) {
      checksums[block] = block_checksum(block, data + block * kBlockSize);
    }
    file.write(offset_of(first), data + first * kBlockSize, count * kBlockSize);
    file.start_sync(offset_of(first), count * kBlockSize);
  }
  // Mixed with the digest, a checksum holds only in this very arena.
  const uint64_t digest = checksum(checksums.data(), blocks * sizeof(uint64_t));
  for (uint64_t& sum : checksums) sum ^= digest;
  file.write(offset_of(blocks), checksums.data(), blocks * sizeof(uint64_t));
  FileHeader::write(file, kMagic, digest);
  file.start_sync(0, 0);
  return {std::move(file), blocks, digest};
}

void ArenaFile::sync() {
  if (file_.is_open()) file_.sync();
}

void ArenaFile::read(uint64_t block, std::byte* bytes) const {
  if (block < blocks_) {
    file_.read(offset_of(block), bytes, kBlockSize);
  } else {
    std::memset(bytes, 0, kBlockSize);
  }
}

}  // namespace catena
