#pragma once

#include <format>
#include <string_view>
#include <vector>

#include "store/error.h"

namespace catena {

template <class... Args>
void require(bool holds, std::format_string<const Args&...> flaw, const Args&... args) {
  if (!holds) throw CorruptData(flaw, args...);
}

// Checks that every unit of a pool but the first is in exactly one block, used or free.
template <class Pool>
class Tiling {
 public:
  Tiling(const Pool& pool, std::string_view name)
      : pool_(pool), name_(name), taken_(pool.units()) {}

  void claim(uint64_t block, uint64_t units) {
    require(block > 0 && units > 0 && block < taken_.size() && units <= taken_.size() - block,
            "block {} lies outside the {}", block, name_);
    for (uint64_t unit = block; unit < block + units; ++unit) {
      require(!taken_[unit], "block {} of the {} overlaps another", block, name_);
      taken_[unit] = true;
    }
    claimed_ += units;
  }

  template <class UnitsOfClass>
  void finish(UnitsOfClass units_of) {
    for (uint32_t size_class = 0; size_class < pool_.free_lists().size(); ++size_class) {
      for (uint64_t block = pool_.free_lists()[size_class]; block != 0;
           block = pool_.next_free(block))
        claim(block, units_of(size_class));
    }
    require(claimed_ + 1 == taken_.size(), "some of the {} is neither used nor free", name_);
  }

 private:
  const Pool& pool_;
  std::string_view name_;
  std::vector<bool> taken_;
  uint64_t claimed_ = 0;
};

}  // namespace catena
