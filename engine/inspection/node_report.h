#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/model.h"

namespace catena {

struct WeightedText {
  std::string text;
  double weight;
};

struct GroupReport {
  int position;
  double rating;
  uint32_t degree;
  std::vector<WeightedText> edges;  // the heaviest
};

struct CategoryReport {
  CategoryId id;
  uint32_t length;
  uint64_t created;
  uint64_t last_seen;
  uint64_t frequency;
  uint64_t recent_frequency;
  std::vector<std::string> parts;  // none for a primitive
  std::vector<GroupReport> groups;
};

// What a model knows of a text, as in the paper's Figure 3b.
struct NodeReport {
  std::string text;
  std::optional<CategoryReport> category;
  // Its occurrences in the training text; unknown without counts, or if longer than they reach.
  std::optional<uint64_t> count;
  // False once counts have been recycled or forgotten: the text may then have occurred more often.
  bool count_is_exact = true;
  std::vector<WeightedText> next_characters;  // weighted by their counts
  std::vector<WeightedText> next;             // the likeliest continuations
  std::vector<WeightedText> similar;          // for a category
  std::vector<std::string> segments;
  // Categories inside the text or one character longer, weighted by their frequency.
  std::vector<WeightedText> near;
};

CategoryReport report_category(const Model& model, CategoryId id, size_t top);

// Lists hold at most `top` entries. Takes the same time on a model of any size.
NodeReport report_node(const Model& model, std::string_view text, size_t top);

}  // namespace catena
