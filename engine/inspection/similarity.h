#pragma once

#include <vector>

#include "engine/inspection/node_report.h"

namespace catena {

// The categories whose edges are most like those of `id`, weighted by the cosine between them.
// Looks only at those that share a neighbour with it, so it is quick on a model of any size.
std::vector<WeightedText> similar_categories(const Model& model, CategoryId id, size_t top);

}  // namespace catena
