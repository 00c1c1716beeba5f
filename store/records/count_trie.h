#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <string_view>

#include "store/records/block_pool.h"
#include "store/records/byte_probe.h"

namespace catena {

// The longest context that a model may count.
constexpr uint32_t kMaxOrder = 16;

// A string that has been seen. Its children are the strings one byte longer.
struct [[gnu::packed]] CountNode {
  uint32_t children;  // their block
  uint32_t count;     // of its occurrences; stops at the largest value
  uint16_t fanout;    // the number of children
  uint16_t breadth;   // the sum of theirs
};
static_assert(sizeof(CountNode) == 12);

// A node's children where they lie, in the order first seen. A block has a power of two of slots,
// and holds as many bytes, then as many breadths, then as many nodes. A string's breadth is the
// number of different bytes seen before it (Kneser and Ney's count), up to 255.
template <class Byte, class Node>
struct ChildSpan {
  Byte* bytes;
  Byte* breadths;
  Node* nodes;
  uint32_t size;

  // The place of the child that adds `byte`, or `size` if there is none. Loads may overhang the
  // block, as Region allows.
  uint32_t find(uint8_t byte) const {
    const ByteProbe probe(byte);
    for (uint32_t at = 0;; at += 16) {
      const uint32_t place = __builtin_ctz(probe.hits(bytes + at) | 1 << 16);
      if (size <= at + 16 || place < 16) return std::min(at + place, size);
    }
  }
};
using Children = ChildSpan<const uint8_t, const CountNode>;
using MutableChildren = ChildSpan<uint8_t, CountNode>;

struct CountTotals {
  uint64_t nodes;
  uint64_t slots;  // in the blocks in use
  uint64_t bytes;  // of text counted
  CountNode root;
};

// Counts every string of up to order + 1 bytes.
class CountTrie {
 public:
  static constexpr uint32_t kSlotBytes = 2 + sizeof(CountNode);
  // Text is counted fastest in multiples of this.
  static constexpr size_t kBatch = 256;
  using Pool = BlockPool<kSlotBytes, 32>;

  CountTrie(Pool pool, Cell<CountTotals> totals, uint32_t order)
      : pool_(pool), totals_(totals), order_(order) {}

  // Sets up a new model's empty trie.
  void create() { pool_.create(); }

  // 0 in a model that keeps no counts.
  uint32_t order() const { return order_; }
  uint64_t size() const { return totals_->nodes; }
  uint64_t slots() const { return totals_->slots; }
  const Pool& pool() const { return pool_; }
  uint64_t bytes_counted() const { return totals_->bytes; }
  const CountNode& root() const { return totals_->root; }

  Children children(const CountNode& node) const {
    const uint32_t slots = slots_for(node.fanout);
    const auto* bytes = reinterpret_cast<const uint8_t*>(pool_.at(node.children, slots));
    return {bytes, bytes + slots, reinterpret_cast<const CountNode*>(bytes + 2 * slots),
            node.fanout};
  }
  void prefetch_children(const CountNode& node) const {
    pool_.prefetch(node.children);
    pool_.prefetch(node.children, std::min(node.fanout * kSlotBytes + 1, 64U));
  }

  // Null if `text` was never seen, or is longer than order + 1 bytes.
  const CountNode* find(std::string_view text) const;

  // Counts the strings that end after the first `counted` bytes of `text`, which must be the start
  // of its document or hold at least order + 1 counted bytes. The counts do not depend on how a
  // document is cut up between calls.
  void count(std::string_view text, size_t counted);

  static uint32_t slots_for(uint32_t fanout) { return kSlots[fanout % kSlots.size()]; }

 private:
  friend class CountEditor;
  friend class CountSum;

  static constexpr auto kSlots = [] {
    std::array<uint16_t, 512> slots{};
    for (uint32_t fanout = 1; fanout <= 256; ++fanout) slots[fanout] = std::bit_ceil(fanout);
    return slots;
  }();

  MutableChildren edit(const CountNode& node) {
    const Children span = children(node);
    return {const_cast<uint8_t*>(span.bytes), const_cast<uint8_t*>(span.breadths),
            const_cast<CountNode*>(span.nodes), span.size};
  }
  void count_batch(std::string_view text, size_t counted);
  void add_child(CountNode& parent, uint8_t byte);

  Pool pool_;
  Cell<CountTotals> totals_;
  uint32_t order_;
};

}  // namespace catena
