#pragma once

#include <cstdint>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// Counts of categories, as in the paper's Figure 7.
struct Census {
  // The entries of by_frequency begin at 0, 1, 2, 4, 8 and so on.
  static uint64_t least_frequency(size_t entry) { return (uint64_t{1} << entry) / 2; }

  std::vector<uint64_t> by_frequency;
  std::vector<uint64_t> by_length;
};

// Reads the whole vocabulary.
Census take_census(const Model& model);

}  // namespace catena
