#pragma once

#include <array>
#include <span>
#include <string_view>

#include "store/records/count_trie.h"

namespace catena {

// Walks down a count trie from every start in a text at once, a level at a time. The turns of its
// short loops do not wait for each other, so their cache misses overlap.
class Wave {
 public:
  static constexpr size_t kMaxText = CountTrie::kBatch + kMaxOrder;
  template <class Item>
  using PerStart = std::array<Item, kMaxText>;

  // Every walk stands at the root.
  Wave(const CountTrie& counts, std::string_view text) : pool_(counts.pool()), size_(text.size()) {
    for (size_t at = 0; at < size_; ++at) probes_[at] = ByteProbe(text[at]);
    std::fill_n(blocks_.begin(), size_, counts.children(counts.root()).bytes);
    std::fill_n(fanouts_.begin(), size_, counts.root().fanout);
  }

  // Looks for each walk's next byte among the first children of its node, and sets its place.
  // Returns the starts for which that failed, which are kept in `unfound`.
  std::span<const uint16_t> glance(size_t depth, PerStart<uint16_t>& places,
                                   PerStart<uint16_t>& unfound) const {
    constexpr size_t kWideLevels = 5;  // below them, few nodes have over sixteen children
    const size_t starts = size_ - depth;
    for (size_t start = 0; start < starts; ++start) {
      const ByteProbe& probe = probes_[start + depth];
      uint32_t hits = probe.hits(blocks_[start]);
      if (depth < kWideLevels) hits |= probe.hits(blocks_[start] + 16) << 16;
      places[start] = __builtin_ctzll(hits | uint64_t{1} << kNowhere);
    }
    size_t failed = 0;
    for (size_t start = 0; start < starts; ++start) {
      unfound[failed] = start;
      failed += places[start] >= std::min(fanouts_[start], kNowhere) ? 1 : 0;
    }
    return {unfound.data(), failed};
  }

  // Takes the first `walks` walks to these nodes.
  void move(const CountNode* const* nodes, size_t walks) {
    for (size_t start = 0; start < walks; ++start) {
      fanouts_[start] = nodes[start]->fanout;
      blocks_[start] = reinterpret_cast<const uint8_t*>(pool_.at(nodes[start]->children, 1));
      __builtin_prefetch(blocks_[start]);
      __builtin_prefetch(blocks_[start] + 31);
    }
  }

 private:
  static constexpr uint16_t kNowhere = 32;
  // Of a large block, only the part that a glance sees has been checked.
  static_assert(2 * 256 + kNowhere * sizeof(CountNode) <= Region::kReach);

  const CountTrie::Pool pool_;
  const size_t size_;
  PerStart<ByteProbe> probes_;
  PerStart<const uint8_t*> blocks_;
  PerStart<uint16_t> fanouts_;
};

}  // namespace catena
