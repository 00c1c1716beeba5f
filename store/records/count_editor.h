#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "store/records/count_trie.h"

namespace catena {

// Calls visit(siblings, place, length) for each counted string, before its children, and goes down
// to those only if it returns true.
template <class Visit>
void walk_counts(const CountTrie& counts, const CountNode& from, Visit&& visit,
                 uint32_t depth = 1) {
  const Children children = counts.children(from);
  for (uint32_t i = 0; i < children.size; ++i) counts.prefetch_children(children.nodes[i]);
  for (uint32_t i = 0; i < children.size; ++i) {
    if (visit(children, i, depth) && children.nodes[i].fanout > 0)
      walk_counts(counts, children.nodes[i], visit, depth + 1);
  }
}

// Changes a count trie in other ways than by counting.
class CountEditor {
 public:
  // May lower the count and the breadth.
  using Keep = std::function<bool(std::string_view text, uint32_t& count, uint8_t& breadth)>;

  explicit CountEditor(CountTrie& counts) : counts_(counts) {}

  // Drops each string that `keep` refuses, with all that begin with it, and packs the rest. Takes
  // time in proportion to what stays.
  void prune(const Keep& keep);
  // The order in which children were first seen can spell out a text. This sorts them.
  void sort_children() { sort_below(counts_.totals_->root); }

  // Fills an empty trie with the nodes in the order of walk_counts. Throws CorruptData if they do
  // not make a trie.
  void begin(uint64_t bytes_counted, uint32_t root_fanout);
  void append(uint8_t byte, uint8_t breadth, uint32_t count, uint32_t fanout);
  bool is_complete() const { return open_.empty(); }

 private:
  struct Open {
    CountNode node;
    uint32_t filled;
    uint8_t place;  // among its parent's children
  };

  template <class Live>
  void filter(CountNode& node, std::string& text, const Keep& keep, Live& live);
  template <class Live>
  void relocate(CountNode& node, const Live& live);
  void sort_below(const CountNode& node);
  void open(uint32_t count, uint32_t fanout, uint8_t place);

  CountTrie& counts_;
  std::vector<Open> open_;  // the path to the next node
};

}  // namespace catena
