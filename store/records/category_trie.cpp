#include "store/records/category_trie.h"

#include "store/error.h"

namespace catena {

void CategoryTrie::insert(std::string_view text, CategoryId category) {
  NodeId parent{};
  for (size_t step = kRootStep;; step = kStep) {
    const size_t bytes = std::min(step, text.size());
    const uint64_t key = key_of(parent, first_word(text), bytes);
    TrieNode& node = nodes_[slot_of(key)];
    if (node.key == 0) ++totals_->nodes;
    node.key = key;
    text.remove_prefix(bytes);
    if (text.empty()) {
      node.category = category;
      return;
    }
    if (node.id == NodeId{}) {
      if (totals_->parents == UINT32_MAX) throw Error("the trie is full; go on in a new model");
      node.id = NodeId(++totals_->parents);
    }
    parent = node.id;
  }
}

void CategoryTrie::reset(uint64_t nodes) {
  nodes_.resize(0);
  nodes_.resize(std::bit_ceil(std::max<uint64_t>(nodes * 8 / 5 + 1, 256)));
  *totals_ = {};
}

}  // namespace catena
