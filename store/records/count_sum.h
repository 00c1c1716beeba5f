#pragma once

#include <array>
#include <functional>
#include <vector>

#include "store/records/count_trie.h"

namespace catena {

// Adds one trie's counts to another's of the same order, as if that had counted both texts.
class CountSum {
 public:
  // Gets the share of the work that is done.
  using Step = std::function<void(double)>;

  // If the sum would take over `most_slots`, only its most frequent strings stay.
  static void add(CountTrie& into, const CountTrie& from, uint64_t most_slots, const Step& step);

 private:
  static constexpr uint32_t kRare = 256;  // a count

  // Strings are ranked by count, in eight levels to a doubling, and then by shortness.
  static constexpr uint32_t kLengths = kMaxOrder + 1;
  static constexpr uint32_t kRanks = 8 * 33 * kLengths;
  static uint32_t rank_of(uint32_t count, uint32_t length);

  CountSum(CountTrie& into, const CountTrie& from, bool may_overflow)
      : into_(into), from_(from), may_overflow_(may_overflow) {}

  void add_known(const Children& theirs, uint32_t index, uint32_t length,
                 const MutableChildren& own, CountNode* rest);
  void make_room(uint64_t most_slots);
  void add_new(const Children& theirs, uint32_t index, uint32_t length, CountNode& parent);
  void fetch_below(const CountTrie& trie, const CountNode& node);

  CountTrie& into_;
  const CountTrie& from_;
  bool may_overflow_;
  std::array<uint64_t, kRanks> strings_{};  // of the sum, by rank; only if it may overflow
  uint32_t least_rank_ = 0;
  std::vector<CountNode> queue_;
};

}  // namespace catena
