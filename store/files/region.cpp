#include "store/files/region.h"

#include <algorithm>
#include <mutex>

#include "store/error.h"
#include "store/files/arena_file.h"
#include "store/files/mapping.h"

namespace catena {
namespace {

static_assert(Region::kReach == kBlockSize && Region::kOverhang <= ArenaFile::kHeaderSize);

// The arena's header is mapped before the first byte, and this much more after the last.
constexpr size_t kHeaderBytes = ArenaFile::kHeaderSize;
constexpr size_t kMargins = kHeaderBytes + Region::kReach + Region::kOverhang;

size_t bitmap_size(uint64_t bytes) { return (blocks_in(bytes) / 64 + 1) * sizeof(uint64_t); }

bool has_bit(const Pages& bitmap, uint64_t bit) {
  return (bitmap.data()[bit / 8] >> bit % 8 & std::byte{1}) != std::byte{0};
}
void set_bit(const Pages& bitmap, uint64_t bit) {
  bitmap.data()[bit / 8] |= std::byte{1} << bit % 8;
}

}  // namespace

struct Region::Memory {
  Memory(const BlockSource* source, uint64_t size)
      : source(source),
        saved_blocks(blocks_in(size)),
        bytes(kMargins + size),
        touched(bitmap_size(bytes.size())),
        loaded(bitmap_size(bytes.size())) {}

  const BlockSource* source;
  uint64_t saved_blocks;  // the blocks after these are new, and began as zeros
  Pages bytes;
  Pages touched;
  Pages loaded;
  std::mutex loading;
};

Region::Region() : Region(nullptr, 0, nullptr, 0) {}

Region::Region(const BlockSource* source, uint64_t size, const File* arena, uint64_t mapped_blocks)
    : size_(size), memory_(std::make_unique<Memory>(source, size)) {
  if (mapped_blocks > 0) memory_->bytes.map_file(*arena, kHeaderBytes + mapped_blocks * kBlockSize);
  locate();
}

Region::~Region() = default;

void Region::locate() {
  base_ = memory_->bytes.data() + kHeaderBytes;
  capacity_ = memory_->bytes.size() - kMargins;
  touched_ = reinterpret_cast<uint64_t*>(memory_->touched.data());
}

void Region::touch(uint64_t offset) const {
  if (offset > size_) {
    if (memory_->source != nullptr) memory_->source->throw_outside(offset);
    throw Error("offset {} lies outside a region of {} bytes", offset, size_);
  }
  const uint64_t first = offset / kBlockSize;
  const std::lock_guard lock(memory_->loading);
  for (uint64_t block = first; block < std::min(first + 2, memory_->saved_blocks); ++block) {
    if (has_bit(memory_->loaded, block)) continue;
    memory_->source->load(block, base_ + block * kBlockSize);
    set_bit(memory_->loaded, block);
  }
  __atomic_fetch_or(touched_ + first / 64, uint64_t{1} << first % 64, __ATOMIC_RELEASE);
}

void Region::touch_all(uint64_t offset, uint64_t length) const {
  for (uint64_t done = 0; done < length; done += kReach) touched(offset + done);
}

void Region::grow(uint64_t bytes) {
  // Small regions are copied, so they take long steps. Large ones only move, and short steps keep
  // the address space near what is used.
  constexpr uint64_t kLarge = uint64_t{16} << 20;
  const uint64_t step = capacity_ < kLarge ? 3 * capacity_ : capacity_ / 4;
  const uint64_t size = std::max(bytes, capacity_ + step) + kMargins;
  const size_t bitmap = bitmap_size(size + kLarge);  // allows for rounding to huge pages
  for (Pages* pages : {&memory_->touched, &memory_->loaded}) {
    pages->grow(bitmap);
    locate();
  }
  memory_->bytes.grow(size);
  locate();
}

void Region::prepare_resize(uint64_t size) {
  if (size > size_) return grow(size);
  if (size % kBlockSize != 0) touch(size);
  memory_->bytes.zero_from(kHeaderBytes + size);
  memory_->saved_blocks = std::min(memory_->saved_blocks, blocks_in(size));
}

std::vector<uint64_t> Region::changed_blocks() const {
  std::vector<uint64_t> changed;
  uint64_t carry = 0;
  for (uint64_t word = 0; word * 64 < memory_->saved_blocks; ++word) {
    uint64_t suspects = touched_[word] | touched_[word] << 1 | carry;
    carry = touched_[word] >> 63;
    for (; suspects != 0; suspects &= suspects - 1) {
      const uint64_t block = word * 64 + std::countr_zero(suspects);
      if (block < memory_->saved_blocks &&
          !memory_->source->is_unchanged(block, base_ + block * kBlockSize)) {
        changed.push_back(block);
      }
    }
  }
  for (uint64_t block = memory_->saved_blocks; block < blocks_in(size_); ++block) {
    changed.push_back(block);
  }
  return changed;
}

void Region::mark_saved() {
  for (uint64_t block = memory_->saved_blocks; block < blocks_in(size_); ++block) {
    set_bit(memory_->loaded, block);
  }
  memory_->saved_blocks = blocks_in(size_);
  std::fill_n(memory_->touched.data(), bitmap_size(size_), std::byte{0});
}

void Region::remap(const File& arena) {
  memory_->bytes.replace_file(arena, size_ == 0 ? 0 : kHeaderBytes + blocks_in(size_) * kBlockSize);
}

}  // namespace catena
