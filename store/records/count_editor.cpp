#include "store/records/count_editor.h"

#include <string>

#include "store/records/live_map.h"

namespace catena {

template <class Live>
void CountEditor::filter(CountNode& node, std::string& text, const Keep& keep, Live& live) {
  const MutableChildren from = counts_.edit(node);
  text.push_back(0);
  node.fanout = node.breadth = 0;
  for (uint32_t i = 0; i < from.size; ++i) {
    text.back() = static_cast<char>(from.bytes[i]);
    uint32_t count = from.nodes[i].count;
    if (!keep(text, count, from.breadths[i])) continue;
    from.nodes[i].count = count;
    counts_.prefetch_children(from.nodes[i]);
    from.bytes[node.fanout] = from.bytes[i];
    from.breadths[node.fanout] = from.breadths[i];
    from.nodes[node.fanout++] = from.nodes[i];
    node.breadth += from.breadths[i];
  }

  // They stay at the start of their block, with nothing in its unused slots.
  const uint32_t slots = CountTrie::slots_for(node.fanout);
  const MutableChildren to = counts_.edit(node);
  std::memmove(to.breadths, from.breadths, to.size);
  std::memmove(to.nodes, from.nodes, to.size * sizeof(CountNode));
  std::fill(to.bytes + to.size, to.bytes + slots, 0);
  std::fill(to.breadths + to.size, to.breadths + slots, 0);
  std::fill(to.nodes + to.size, to.nodes + slots, CountNode{});
  if (to.size == 0) node.children = 0;
  live.keep(node.children, slots);
  counts_.totals_->nodes += to.size;
  counts_.totals_->slots += slots;

  for (uint32_t i = 0; i < to.size; ++i) {
    text.back() = static_cast<char>(to.bytes[i]);
    if (to.nodes[i].fanout > 0) filter(to.nodes[i], text, keep, live);
  }
  text.pop_back();
}

template <class Live>
void CountEditor::relocate(CountNode& node, const Live& live) {
  const MutableChildren children = counts_.edit(node);
  for (uint32_t i = 0; i < children.size; ++i) counts_.prefetch_children(children.nodes[i]);
  node.children = live.new_place(node.children);
  for (uint32_t i = 0; i < children.size; ++i)
    if (children.nodes[i].fanout > 0) relocate(children.nodes[i], live);
}

void CountEditor::prune(const Keep& keep) {
  if (counts_.order() == 0) return;
  CountTotals& totals = *counts_.totals_;
  totals.nodes = totals.slots = 0;
  LiveMap live(counts_.pool_);
  std::string text;
  filter(totals.root, text, keep, live);
  live.settle();
  relocate(totals.root, live);
  live.slide();
}

void CountEditor::sort_below(const CountNode& node) {
  const MutableChildren children = counts_.edit(node);
  for (uint32_t i = 0; i < children.size; ++i) {
    const size_t least =
        std::min_element(children.bytes + i, children.bytes + children.size) - children.bytes;
    std::swap(children.bytes[i], children.bytes[least]);
    std::swap(children.breadths[i], children.breadths[least]);
    std::swap(children.nodes[i], children.nodes[least]);
    sort_below(children.nodes[i]);
  }
}

void CountEditor::begin(uint64_t bytes_counted, uint32_t root_fanout) {
  counts_.totals_->bytes = bytes_counted;
  if (counts_.order() > 0) open(0, root_fanout, 0);
}

void CountEditor::append(uint8_t byte, uint8_t breadth, uint32_t count, uint32_t fanout) {
  if (open_.empty()) throw CorruptData("it has more counts than their trie holds");
  Open& parent = open_.back();
  const MutableChildren siblings = counts_.edit(parent.node);
  siblings.bytes[parent.filled] = byte;
  siblings.breadths[parent.filled] = breadth;
  parent.node.breadth += breadth;
  ++counts_.totals_->nodes;
  open(count, fanout, parent.filled++);
}

// A node is stored when its last child has been, since only then is its breadth known.
void CountEditor::open(uint32_t count, uint32_t fanout, uint8_t place) {
  if (fanout > (open_.size() > counts_.order() ? 0 : 256))
    throw CorruptData("a counted string has too many children");
  CountNode node{0, count, static_cast<uint16_t>(fanout), 0};
  if (const uint32_t slots = CountTrie::slots_for(fanout); slots > 0) {
    node.children = counts_.pool_.allocate(std::countr_zero(slots), slots);
    counts_.totals_->slots += slots;
  }
  open_.push_back({node, 0, place});
  while (!open_.empty() && open_.back().filled == open_.back().node.fanout) {
    const Open done = open_.back();
    open_.pop_back();
    (open_.empty() ? counts_.totals_->root : counts_.edit(open_.back().node).nodes[done.place]) =
        done.node;
  }
}

}  // namespace catena
