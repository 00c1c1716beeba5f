#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <optional>

namespace catena {

// An ordered bag that takes no more memory than its items. They lie in sorted runs, one for each
// set bit of their number, longest first.
template <class Item>
class SortedRuns {
 public:
  SortedRuns() = default;
  explicit SortedRuns(std::deque<Item> items) : items_(std::move(items)) {
    std::sort(items_.begin(), items_.end());
  }

  size_t size() const { return items_.size(); }

  void add(const Item& item) {
    items_.push_back(item);
    for (size_t run = 1; size() % (2 * run) == 0; run *= 2)
      std::inplace_merge(items_.end() - 2 * run, items_.end() - run, items_.end());
  }

  // The least item that is not less than `bound`.
  std::optional<Item> least_from(const Item& bound) const {
    std::optional<Item> least;
    for (auto begin = items_.begin(); begin != items_.end();) {
      const auto end = begin + std::bit_floor<size_t>(items_.end() - begin);
      const auto found = std::lower_bound(begin, end, bound);
      if (found != end && (!least || *found < *least)) least = *found;
      begin = end;
    }
    return least;
  }

 private:
  std::deque<Item> items_;
};

}  // namespace catena
