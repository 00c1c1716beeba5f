#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// One category of a text, and how far the model expected it.
struct Segment {
  CategoryId category;
  std::string_view text;
  // With byte counts: what its bytes cost, after the text before them.
  std::optional<double> bits;
  // Without: its place among what its neighbours predict, from 1, if it is in the first ten.
  std::optional<uint32_t> rank;
};

// The segments point into `text`.
std::vector<Segment> segment_with_surprise(const Model& model, std::string_view text);

}  // namespace catena
