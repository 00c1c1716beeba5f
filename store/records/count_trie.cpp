#include "store/records/count_trie.h"

#include <algorithm>

namespace catena {
namespace {

constexpr size_t kBatch = 256;

// One start position's way down the trie.
struct Walk {
  CountNode* node;
  CountNode* parent;
  uint8_t* breadth;
  uint32_t place;  // of the next child
};

void broaden(const Walk& walk) {
  if (*walk.breadth == UINT8_MAX) return;
  ++*walk.breadth;
  ++walk.parent->breadth;
}

}  // namespace

const CountNode* CountTrie::find(std::string_view text) const {
  const CountNode* node = &root();
  for (const uint8_t byte : text) {
    const Children span = children(*node);
    const uint32_t place = span.find(byte);
    if (place == span.size) return nullptr;
    node = span.nodes + place;
  }
  return node;
}

void CountTrie::count(std::string_view text, size_t counted) {
  for (; counted < text.size(); counted += kBatch) {
    const size_t context = std::min<size_t>(counted, order_);
    count_batch(text.substr(counted - context, context + kBatch), context);
  }
}

// All the walks go down a level together, so their cache misses overlap. A level's blocks move
// only while that level is being added to, so pointers into the levels above stay good.
void CountTrie::count_batch(std::string_view text, size_t counted) {
  pool_.reserve(kBatch * (order_ + 1) * 256);
  CountTotals& totals = *totals_;
  std::array<Walk, kBatch + kMaxOrder> walks;
  std::fill_n(walks.begin(), text.size(), Walk{&totals.root, nullptr, nullptr, 0});
  totals.bytes += text.size() - counted;

  for (size_t depth = 0; depth <= order_ && depth < text.size(); ++depth) {
    const size_t starts = text.size() - depth;
    bool first_is_new = false;
    for (size_t start = 0; start < starts; ++start) {
      Walk& walk = walks[start];
      const Children span = children(*walk.node);
      walk.place = span.find(text[start + depth]);
      __builtin_prefetch(span.nodes + walk.place);
      if (walk.place < span.size) continue;
      add_child(*walk.node, text[start + depth]);
      ++totals.nodes;
      if (depth > 0) broaden(walks[start + 1]);
      first_is_new |= start == 0;
    }
    for (size_t start = 0; start < starts; ++start) {
      Walk& walk = walks[start];
      const MutableChildren span = edit(*walk.node);
      walk = {span.nodes + walk.place, walk.node, span.breadths + walk.place, 0};
      walk.node->count += start + depth >= counted && walk.node->count < UINT32_MAX ? 1 : 0;
      prefetch_children(*walk.node);
    }
    if (first_is_new && depth < order_) broaden(walks[0]);  // a document's start is before it
  }
}

void CountTrie::add_child(CountNode& parent, uint8_t byte) {
  const uint32_t size = parent.fanout;
  const CountNode before = parent;
  ++parent.fanout;
  if ((size & (size - 1)) == 0) {
    const uint32_t slots = slots_for(parent.fanout);
    parent.children = pool_.allocate(std::countr_zero(slots), slots);
    totals_->slots += slots - size;
    if (size > 0) {
      const Children from = children(before);
      const MutableChildren to = edit(parent);
      std::copy_n(from.bytes, size, to.bytes);
      std::copy_n(from.breadths, size, to.breadths);
      std::copy_n(from.nodes, size, to.nodes);
      pool_.release(before.children, std::countr_zero(size), size);
    }
  }
  edit(parent).bytes[size] = byte;
}

}  // namespace catena
