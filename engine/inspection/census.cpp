#include "engine/inspection/census.h"

#include <bit>

namespace catena {

Census take_census(const Model& model) {
  const auto count = [](std::vector<uint64_t>& counts, size_t entry) {
    if (entry >= counts.size()) counts.resize(entry + 1);
    ++counts[entry];
  };
  Census census;
  model.vocabulary().for_each([&](CategoryId id) {
    const Category& category = model.vocabulary()[id];
    count(census.by_frequency, std::bit_width(uint64_t{category.frequency}));
    count(census.by_length, category.characters);
  });
  return census;
}

}  // namespace catena
