#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/inspection/category_index.h"
#include "engine/model/model.h"

namespace catena {

enum class ListOrder { kFrequency, kLength, kRating, kDegree };

const std::map<std::string, ListOrder>& list_orders();

struct ListQuery {
  std::string containing;
  ListOrder order = ListOrder::kFrequency;
  uint64_t min_frequency = 0;
  size_t top = 10;
  bool ignore_case = false;

  // Whether `text` has `containing` in it.
  bool matches(std::string_view text) const;
};

struct ListEntry {
  CategoryId id;
  std::string text;
  uint64_t frequency;
  uint32_t length;
  double rating;    // at its best position
  uint32_t degree;  // at all positions together
};

// The categories that come first in the order asked for. Reads the whole vocabulary.
std::vector<ListEntry> list_categories(const Model& model, const ListQuery& query);
// The same, from an index of this model. Quick in the order of frequency.
std::vector<ListEntry> list_categories(const Model& model, const CategoryIndex& index,
                                       const ListQuery& query);

}  // namespace catena
