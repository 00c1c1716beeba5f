#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace catena::tasks {

// A set of strings that finds every occurrence of its members in a text.
class StringTrie {
 public:
  void add(std::string_view text);

  bool empty() const { return strings_.empty(); }
  // Above the id of every member. Adding a member may change the ids.
  size_t id_limit() const { return edges_.size(); }

  // Calls visit(id, occurrence) for each occurrence, overlapping ones too.
  template <class Visit>
  void for_each_occurrence(std::string_view text, Visit visit) const {
    for (size_t start = 0; start < text.size() && !empty(); ++start) {
      uint32_t node = kRoot;
      for (size_t end = start; end < text.size(); ++end) {
        node = slot_of(node, text[end]);
        if (edges_[node].parent == kEmpty) break;
        if (edges_[node].ends_member) visit(node, text.substr(start, end + 1 - start));
      }
    }
  }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  static constexpr uint32_t kRoot = UINT32_MAX - 1;

  // The edges lie in an open hash table. A node is the slot of the edge that leads to it.
  struct Edge {
    uint32_t parent = kEmpty;
    uint8_t byte = 0;
    bool ends_member = false;
  };

  uint32_t slot_of(uint32_t parent, uint8_t byte) const {
    const uint64_t hash = (uint64_t{parent} << 8 | byte) * 0x9e3779b97f4a7c15;
    for (size_t slot = hash >> (64 - std::countr_zero(edges_.size()));;
         slot = (slot + 1) & (edges_.size() - 1)) {
      const Edge edge = edges_[slot];
      if (edge.parent == kEmpty || (edge.parent == parent && edge.byte == byte)) return slot;
    }
  }
  void insert(std::string_view text);

  std::vector<std::string> strings_;
  std::vector<Edge> edges_;
  size_t edge_count_ = 0;
};

}  // namespace catena::tasks
