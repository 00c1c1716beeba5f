#include "engine/prediction/recall.h"

#include <algorithm>
#include <bit>

namespace catena {

std::span<const Recall::Scored> Recall::all(std::span<const EdgeGroup> groups) {
  size_t active_edges = 1;
  for (const EdgeGroup& group : groups) active_edges += group.size;
  places_.assign(std::bit_ceil(4 * active_edges), 0);
  const uint32_t mask = places_.size() - 1;
  candidates_.clear();

  for (const EdgeGroup& group : groups) {
    const Edges edges = graph_.edges(group);
    const uint32_t rating = group.rating;
    for (uint32_t i = 0; i < edges.size; ++i) {
      const CategoryId target = edges.targets[i];
      uint32_t slot = static_cast<uint32_t>(target) * 0x9e3779b1 >> std::countl_zero(mask);
      while (places_[slot] != 0 && candidates_[places_[slot] - 1].category != target)
        slot = (slot + 1) & mask;
      if (places_[slot] == 0) {
        candidates_.push_back({target, 0});
        places_[slot] = candidates_.size();
      }
      candidates_[places_[slot] - 1].sum += vote_of(edges.weights[i], rating);
    }
  }
  return candidates_;
}

std::span<const Recall::Scored> Recall::best(std::span<const EdgeGroup> groups, size_t count) {
  all(groups);
  const auto end = candidates_.begin() + std::min(count, candidates_.size());
  std::partial_sort(candidates_.begin(), end, candidates_.end(), [](Scored a, Scored b) {
    return a.sum != b.sum ? a.sum > b.sum : a.category < b.category;
  });
  return {candidates_.begin(), end};
}

}  // namespace catena
