#pragma once

#include <span>
#include <vector>

#include "engine/model/model.h"

namespace catena {

struct Neighbourhood {
  struct Edge {
    CategoryId from;
    CategoryId to;
    int position;
    double weight;
  };

  std::vector<CategoryId> nodes;  // the centres first
  std::vector<Edge> edges;
};

// What lies within `depth` steps of the centres, along the `top` heaviest edges of each group.
Neighbourhood neighbourhood_of(const Model& model, std::span<const CategoryId> centres,
                               uint32_t depth, size_t top);

}  // namespace catena
