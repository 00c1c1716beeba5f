#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace catena {

class File;

// Where a region's blocks come from.
class BlockSource {
 public:
  virtual ~BlockSource() = default;
  // Brings a block as mapped up to the last checkpoint. Throws if it is damaged.
  virtual void load(uint64_t block, std::byte* bytes) const = 0;
  virtual bool is_unchanged(uint64_t block, const std::byte* bytes) const = 0;
  [[noreturn]] virtual void throw_outside(uint64_t offset) const = 0;
};

// The bytes of one arena file, mapped copy-on-write and changed in place. Each block is checked
// when first used; an access throws if it is damaged or the offset lies past the end. Const
// members may be called from several threads at once.
class Region {
 public:
  // An access may run this far from its offset.
  static constexpr size_t kReach = 1024;
  // This much before the first byte and after the last is mapped, for vector loads that overhang.
  static constexpr size_t kOverhang = 256;

  Region();
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  uint64_t size() const { return size_; }
  // New bytes are zero. May move the mapping, as a vector's growth does. If memory is short it
  // throws std::bad_alloc and changes nothing.
  void resize(uint64_t size) {
    if (size < size_ || size > capacity_) [[unlikely]] {
      prepare_resize(size);
    }
    size_ = size;
  }
  // Up to `bytes` in all, growth will then neither move the mapping nor fail.
  void reserve(uint64_t bytes) {
    if (bytes > capacity_) [[unlikely]] {
      grow(bytes);
    }
  }

  // The bytes at `offset`, valid up to kReach of them. A pointer lives until the next resize or
  // checkpoint.
  const std::byte* at(uint64_t offset) const { return touched(offset); }
  std::byte* at(uint64_t offset) { return touched(offset); }
  // The same for any length.
  const std::byte* range(uint64_t offset, uint64_t length) const { return touched(offset, length); }
  std::byte* range(uint64_t offset, uint64_t length) { return touched(offset, length); }

  // A hint; any offset will do.
  void prefetch(uint64_t offset) const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the mapping.
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(base_) + offset));
    asm volatile("");  // or GCC takes callers that only prefetch for pure, and drops the calls
  }

 private:
  friend class StoredRegion;
  struct Memory;

  // `size` bytes from `source`, of which the first `mapped_blocks` start as they are in `arena`.
  Region(const BlockSource* source, uint64_t size, const File* arena, uint64_t mapped_blocks);

  std::byte* touched(uint64_t offset) const {
    const uint64_t block = offset / kReach;
    if (offset > size_ || (__atomic_load_n(touched_ + block / 64, __ATOMIC_ACQUIRE) >> block % 64 &
                           1) == 0) [[unlikely]] {
      touch(offset);
    }
    return base_ + offset;
  }
  std::byte* touched(uint64_t offset, uint64_t length) const {
    if (length > kReach) [[unlikely]] {
      touch_all(offset, length);
    }
    return touched(offset);
  }
  [[gnu::cold]] void touch(uint64_t offset) const;
  void touch_all(uint64_t offset, uint64_t length) const;
  void prepare_resize(uint64_t size);
  void grow(uint64_t bytes);
  void locate();

  // In order, the blocks that differ from the last checkpoint.
  std::vector<uint64_t> changed_blocks() const;
  // The present contents have become the last checkpoint.
  void mark_saved();
  // They are all in this arena, so the old one can go.
  void remap(const File& arena);

  std::byte* base_ = nullptr;
  uint64_t size_ = 0;
  // A bit for each block: it and the next are loaded, and may have changed since the checkpoint.
  uint64_t* touched_ = nullptr;
  uint64_t capacity_ = 0;
  std::unique_ptr<Memory> memory_;
};

}  // namespace catena
