#pragma once

#include <cstdint>
#include <type_traits>

#include "store/files/region.h"

namespace catena {

// A region seen as an array of fixed-width records. A reference lives until the arena next grows
// or the store next checkpoints.
template <class Record, class Id = uint64_t>
class Arena {
  static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) <= Region::kReach);

 public:
  explicit Arena(Region& region) : region_(&region) {}

  uint64_t size() const { return region_->size() / sizeof(Record); }
  // New records are all zero bytes.
  void resize(uint64_t records) { region_->resize(records * sizeof(Record)); }

  const Record& operator[](Id id) const {
    return *reinterpret_cast<const Record*>(region_->at(offset_of(id)));
  }
  Record& operator[](Id id) { return *reinterpret_cast<Record*>(region_->at(offset_of(id))); }

  void prefetch(Id id) const {
    region_->prefetch(offset_of(id));
    if (64 % sizeof(Record) != 0) region_->prefetch(offset_of(id) + sizeof(Record) - 1);
  }

 private:
  static uint64_t offset_of(Id id) { return static_cast<uint64_t>(id) * sizeof(Record); }

  Region* region_;
};

// One record at a fixed place in a region: the counters and list heads of a structure.
template <class Record>
class Cell {
  static_assert(std::is_trivially_copyable_v<Record> && sizeof(Record) <= Region::kReach);

 public:
  Cell(Region& region, uint64_t offset) : region_(&region), offset_(offset) {}

  const Record* operator->() const { return reinterpret_cast<const Record*>(region_->at(offset_)); }
  Record* operator->() { return reinterpret_cast<Record*>(region_->at(offset_)); }
  const Record& operator*() const { return *operator->(); }
  Record& operator*() { return *operator->(); }

 private:
  Region* region_;
  uint64_t offset_;
};

}  // namespace catena
