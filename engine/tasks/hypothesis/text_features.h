#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/examples/table.h"

namespace catena::tasks {

// A text feature's name is one of these, then its text.
inline constexpr char kWordPrefix = 'w';
inline constexpr char kCategoryPrefix = 'c';

// Counts the words of texts, in folded case, and every occurrence of a fixed set of categories.
// "don't" and "user_name" count as themselves and as their parts. In scripts written without
// spaces, each pair of neighbouring characters counts too.
class TextFeatures {
 public:
  void add_category(std::string_view text);

  // A row for each text; a feature that occurs n times has the value 1 + ln n.
  Table count(std::span<const std::string> texts) const;

 private:
  // The edges of a trie, in an open hash table. A node is the slot of the edge that leads to it.
  struct Edge {
    uint32_t parent = kEmpty;
    uint8_t byte = 0;
    bool ends_category = false;
  };
  static constexpr uint32_t kEmpty = UINT32_MAX;
  static constexpr uint32_t kRoot = UINT32_MAX - 1;

  uint32_t slot_of(uint32_t parent, uint8_t byte) const;
  void insert(std::string_view text);

  std::vector<std::string> categories_;
  std::vector<Edge> edges_;
  size_t edge_count_ = 0;
};

}  // namespace catena::tasks
