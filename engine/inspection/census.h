#pragma once

#include <cstdint>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// Counts of categories, as in the paper's Figure 7.
struct Census {
  // Entry 0: never the target. Entry n: the target from 2^(n-1) to 2^n - 1 times.
  std::vector<uint64_t> by_frequency;
  std::vector<uint64_t> by_length;
};

// Reads the whole vocabulary.
Census take_census(const Model& model);

}  // namespace catena
