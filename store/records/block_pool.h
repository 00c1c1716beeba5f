#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "store/error.h"
#include "store/records/arena.h"

namespace catena {

// The first free block of each size class, or 0. A free block begins with the next one's index.
using FreeLists = std::array<uint64_t, 32>;

// Blocks of a few sizes in one region, addressed in units of kUnit bytes. Block 0 is no block.
template <uint64_t kUnit, int kIndexBits>
class BlockPool {
  static_assert(kUnit >= sizeof(uint64_t));

 public:
  static constexpr uint64_t kUnitBytes = kUnit;
  static constexpr uint64_t kMostBytes = kUnit << kIndexBits;

  BlockPool(Region& region, Cell<FreeLists> free) : region_(&region), free_(free) {}

  // Sets up a new model's empty pool.
  void create() { region_->resize(kUnit); }

  // A block of zero bytes. May move every block.
  uint64_t allocate(uint32_t size_class, uint64_t units) {
    uint64_t& first_free = (*free_)[size_class];
    if (const uint64_t block = first_free; block != 0) {
      std::memcpy(&first_free, region_->at(block * kUnit), sizeof first_free);
      std::memset(region_->at(block * kUnit), 0, sizeof first_free);
      return block;
    }
    const uint64_t block = region_->size() / kUnit;
    if ((block + units) >> kIndexBits != 0)
      throw Error("an arena is full at {} bytes; go on in a new model", region_->size());
    region_->resize((block + units) * kUnit);
    return block;
  }

  // Wipes the block, so that nothing dropped lingers in it.
  void release(uint64_t block, uint32_t size_class, uint64_t units) {
    uint64_t& first_free = (*free_)[size_class];
    std::byte* bytes = at(block, units);
    std::memset(bytes, 0, units * kUnit);
    std::memcpy(bytes, &first_free, sizeof first_free);
    first_free = block;
  }

  const std::byte* at(uint64_t block, uint64_t units) const { return locate(block, units); }
  std::byte* at(uint64_t block, uint64_t units) { return locate(block, units); }

  void prefetch(uint64_t block, uint64_t byte = 0) const {
    region_->prefetch(block * kUnit + byte);
  }

  // For whoever has moved every block in use to below `units`.
  void truncate(uint64_t units) {
    *free_ = {};
    region_->resize(units * kUnit);
  }

  uint64_t units() const { return region_->size() / kUnit; }
  uint64_t next_free(uint64_t block) const {
    std::memcpy(&block, region_->at(block * kUnit), sizeof block);
    return block;
  }
  uint64_t bytes() const { return region_->size(); }
  const FreeLists& free_lists() const { return *free_; }

 private:
  std::byte* locate(uint64_t block, uint64_t units) const {
    if (units * kUnit <= Region::kReach) [[likely]]
      return region_->at(block * kUnit);
    return region_->range(block * kUnit, units * kUnit);
  }

  Region* region_;
  Cell<FreeLists> free_;
};

}  // namespace catena
