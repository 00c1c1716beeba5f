#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <string_view>

#include "store/records/arena.h"
#include "store/records/category.h"

namespace catena {

// The root is 0. Other nodes get a number with their first child.
enum class NodeId : uint32_t {};

struct TrieNode {
  uint64_t key;  // the parent and the bytes that lead here from it; 0 in an empty slot
  CategoryId category;
  NodeId id;
};
static_assert(sizeof(TrieNode) == 16);

struct TrieTotals {
  uint64_t nodes;
  uint64_t parents;
};

struct Match {
  CategoryId category = kNoCategory;
  uint32_t bytes = 0;
};

// Finds categories by their text. Nodes lie in a hash table, so a step down may be several bytes
// long: up to 7 from the root and 3 below it. Most matches take one or two probes.
class CategoryTrie {
 public:
  CategoryTrie(Region& nodes, Cell<TrieTotals> totals) : nodes_(nodes), totals_(totals) {}

  // The longest category that `text` begins with.
  Match longest_match(std::string_view text) const { return match_below<kRootStep>({}, text); }

  // Whether the table stays sparse enough with a text of `bytes` more.
  bool has_room_for(size_t bytes) const {
    return 8 * (totals_->nodes + most_nodes_for(bytes)) <= 5 * nodes_.size();
  }
  void insert(std::string_view text, CategoryId category);
  // Empties the trie and makes room for `nodes` nodes.
  void reset(uint64_t nodes);

  uint64_t nodes() const { return totals_->nodes; }
  uint64_t slots() const { return nodes_.size(); }
  const TrieNode& slot(uint64_t index) const { return nodes_[index]; }
  static uint64_t steps_to(size_t bytes) {
    return 1 + (bytes - std::min(bytes, kRootStep) + kStep - 1) / kStep;
  }
  static uint64_t most_nodes_for(size_t bytes) { return 1 + bytes / kStep; }

 private:
  static constexpr size_t kRootStep = 7;
  static constexpr size_t kStep = 3;
  static_assert(std::endian::native == std::endian::little);

  static uint64_t first_word(std::string_view text) {
    uint64_t word = 0;
    if (text.size() >= 4) {  // two loads that overlap, in place of a call to memcpy
      const size_t second = std::min<size_t>(text.size(), 8) - 4;
      uint32_t low = 0, high = 0;
      std::memcpy(&low, text.data(), 4);
      std::memcpy(&high, text.data() + second, 4);
      return low | uint64_t{high} << 8 * second;
    }
    for (size_t i = 0; i < text.size(); ++i) word |= uint64_t{uint8_t(text[i])} << 8 * i;
    return word;
  }

  static uint64_t key_of(NodeId parent, uint64_t word, size_t bytes) {
    const uint64_t tag = parent == NodeId{} ? bytes : 8 + bytes;
    return tag << 56 | static_cast<uint64_t>(parent) << 24 | (word & ~(~0ULL << 8 * bytes));
  }

  // The slot that holds `key`, or the empty one where it belongs.
  uint64_t slot_of(uint64_t key) const {
    const uint64_t mask = nodes_.size() - 1;
    uint64_t slot = (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> std::countl_zero(mask);
    while (nodes_[slot].key != key && nodes_[slot].key != 0) slot = (slot + 1) & mask;
    return slot;
  }

  template <size_t kLongestStep>
  Match match_below(NodeId parent, std::string_view text) const {
    const uint64_t word = first_word(text);
    for (auto bytes = static_cast<uint32_t>(std::min(text.size(), kLongestStep)); bytes > 0;
         --bytes) {
      const TrieNode& node = nodes_[slot_of(key_of(parent, word, bytes))];
      if (node.id != NodeId{}) {
        const Match deeper = match_below<kStep>(node.id, text.substr(bytes));
        if (deeper.bytes > 0) return {deeper.category, bytes + deeper.bytes};
      }
      if (node.category != kNoCategory) return {node.category, bytes};
    }
    return {};
  }

  Arena<TrieNode> nodes_;
  Cell<TrieTotals> totals_;
};

}  // namespace catena
