#include "engine/upkeep/merge/group_average.h"

namespace catena {

GroupAverage::GroupAverage(EdgeGraph& into, const EdgeGraph& from,
                           const std::vector<CategoryId>& new_ids, UpdateRule rule)
    : into_(into), from_(from), new_ids_(new_ids), rule_(rule), places_(into.id_limit()) {}

double GroupAverage::filled_after(uint64_t updates) const {
  return 1 - std::pow(1 - static_cast<double>(rule_.rate) / kWeightOne, updates);
}

void GroupAverage::join(CategoryId id, uint64_t frequency_into, uint64_t frequency_from) {
  if (frequency_from == 0) return;
  const uint64_t updates = frequency_into + frequency_from;
  const double share = static_cast<double>(frequency_from) / updates;
  const double filled = filled_after(updates);
  const double scale_from = share * filled / filled_after(frequency_from);
  const double scale_into =
      frequency_into == 0 ? 0 : (1 - share) * filled / filled_after(frequency_into);

  for (uint32_t index = 0; index < from_.groups_per_category(); ++index) {
    const EdgeGroup& other = from_.groups(id)[index];
    EdgeGroup& group = into_.groups(new_ids_[static_cast<size_t>(id)])[index];
    const Edges own = into_.edges(group), others = from_.edges(other);
    for (uint32_t i = 0; i < own.size; ++i) add(own.targets[i], scale_into * own.weights[i]);
    for (uint32_t i = 0; i < others.size; ++i)
      add(new_ids_[static_cast<size_t>(others.targets[i])], scale_from * others.weights[i]);
    group.rating = std::lround((1 - share) * group.rating + share * other.rating);
    write(group);
  }
}

void GroupAverage::add(CategoryId target, double weight) {
  if (target == kNoCategory) return;
  uint16_t& place = places_[static_cast<size_t>(target)];
  if (place == 0) {
    edges_.push_back({target, 0});
    place = edges_.size();
  }
  edges_[place - 1].weight += weight;
}

// Keeps the heaviest edges that the rating allows.
void GroupAverage::write(EdgeGroup& group) {
  for (const Edge& edge : edges_) places_[static_cast<size_t>(edge.target)] = 0;
  std::erase_if(edges_, [](const Edge& edge) { return edge.weight < 0.5; });
  std::ranges::sort(edges_, [](const Edge& a, const Edge& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.target < b.target;
  });
  const uint32_t size = std::min<size_t>(edges_.size(), rule_.allowance(group.rating));
  into_.move(group, size);
  into_.count_edges(static_cast<int64_t>(size) - static_cast<int64_t>(group.size));
  group.size = size;
  const MutableEdges to = into_.edit(group);
  for (uint32_t i = 0; i < size; ++i) {
    to.targets[i] = edges_[i].target;
    to.weights[i] = std::lround(std::min<double>(edges_[i].weight, rule_.heaviest()));
  }
  edges_.clear();
}

}  // namespace catena
