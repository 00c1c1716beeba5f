#pragma once

#include <cstddef>
#include <cstdint>

namespace catena {

// The bytes of one arena file, mapped copy-on-write and changed in place.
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
  // New bytes are zero. May move the mapping, as a vector's growth does.
  void resize(uint64_t size);

  // The bytes at `offset`, valid up to kReach of them. A pointer lives until the next resize or
  // checkpoint.
  const std::byte* at(uint64_t offset) const { return base_ + offset; }
  std::byte* at(uint64_t offset) { return base_ + offset; }
  // The same for any length.
  const std::byte* range(uint64_t offset, uint64_t /*length*/) const { return base_ + offset; }
  std::byte* range(uint64_t offset, uint64_t /*length*/) { return base_ + offset; }

  // A hint; any offset will do.
  void prefetch(uint64_t offset) const { __builtin_prefetch(base_ + offset); }

 private:
  std::byte* base_;
  uint64_t size_ = 0;
};

}  // namespace catena
