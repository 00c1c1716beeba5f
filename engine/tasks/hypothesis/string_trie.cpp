#include "engine/tasks/hypothesis/string_trie.h"

#include <utility>

namespace catena::tasks {

void StringTrie::insert(std::string_view text) {
  uint32_t node = kRoot;
  for (const uint8_t byte : text) {
    const uint32_t slot = slot_of(node, byte);
    if (edges_[slot].parent == kEmpty) {
      edges_[slot] = {node, byte, false};
      ++edge_count_;
    }
    node = slot;
  }
  if (!std::exchange(edges_[node].ends_member, true)) strings_.emplace_back(text);
}

void StringTrie::add(std::string_view text) {
  if (text.empty()) return;
  if (2 * (edge_count_ + text.size()) > edges_.size()) {
    edges_.assign(std::bit_ceil(4 * (edge_count_ + text.size())), {});
    edge_count_ = 0;
    for (const std::string& member : std::exchange(strings_, {})) insert(member);
  }
  insert(text);
}

}  // namespace catena::tasks
