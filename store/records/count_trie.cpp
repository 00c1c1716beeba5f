#include "store/records/count_trie.h"

#include <algorithm>

#include "store/records/wave.h"

namespace catena {
namespace {

void broaden(const MutableChildren& siblings, CountNode& parent, uint32_t place) {
  if (siblings.breadths[place] == UINT8_MAX) return;
  ++siblings.breadths[place];
  ++parent.breadth;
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

// A level's blocks move only while that level is being added to, so pointers into the levels above
// stay good.
void CountTrie::count_batch(std::string_view text, size_t counted) {
  pool_.reserve(kBatch * (order_ + 1) * 256);
  auto* const base = reinterpret_cast<uint8_t*>(pool_.at(0, 1));
  totals_->bytes += text.size() - counted;

  Wave wave(*this, text);
  std::array<Wave::PerStart<CountNode*>, 2> nodes_by_level;
  std::array<Wave::PerStart<uint16_t>, 2> places_by_level;
  Wave::PerStart<uint16_t> unfound;
  std::fill_n(nodes_by_level[0].begin(), text.size(), &totals_->root);

  for (size_t depth = 0; depth <= order_ && depth < text.size(); ++depth) {
    const size_t starts = text.size() - depth;
    const auto& parents = nodes_by_level[depth % 2];
    const auto& parents_places = places_by_level[1 - depth % 2];
    auto& nodes = nodes_by_level[1 - depth % 2];  // for now, the grandparents
    auto& places = places_by_level[depth % 2];

    bool first_is_new = false;
    for (const size_t start : wave.glance(depth, places, unfound)) {
      CountNode& parent = *parents[start];
      places[start] = children(parent).find(text[start + depth]);
      if (places[start] < parent.fanout) continue;
      add_child(parent, text[start + depth]);
      ++totals_->nodes;
      // The string without its first byte has one more byte before it.
      if (depth > 0) broaden(edit(*nodes[start + 1]), *nodes[start + 1], parents_places[start + 1]);
      first_is_new |= start == 0;
    }
    // A document's start counts as a byte before it.
    if (first_is_new && depth < order_) broaden(edit(*parents[0]), *parents[0], places[0]);

    for (size_t start = 0; start < starts; ++start) {
      const CountNode& parent = *parents[start];
      uint8_t* const block = base + uint64_t{parent.children} * kSlotBytes;
      nodes[start] =
          reinterpret_cast<CountNode*>(block + 2 * slots_for(parent.fanout)) + places[start];
      __builtin_prefetch(nodes[start]);
    }
    for (size_t start = counted - std::min(counted, depth); start < starts; ++start)
      nodes[start]->count += nodes[start]->count < UINT32_MAX ? 1 : 0;
    if (depth < order_) wave.move(nodes.data(), starts);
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
