#include "store/records/edge_graph.h"

#include <algorithm>

namespace catena {

void EdgeGraph::move(EdgeGroup& group, uint32_t size) {
  EdgeGroup moved = group;
  moved.size_class = moved.block = 0;
  while (moved.capacity() < size) ++moved.size_class;
  if (moved.size_class == group.size_class) return;
  if (size > 0) moved.block = pool_.allocate(moved.size_class, moved.capacity() / kEdgesPerUnit);

  const Edges from = edges(group);
  const MutableEdges to = edit(moved);
  const uint32_t kept = std::min(from.size, moved.capacity());
  std::copy_n(from.targets, kept, to.targets);
  std::copy_n(from.weights, kept, to.weights);
  if (group.size_class != 0)
    pool_.release(group.block, group.size_class, group.capacity() / kEdgesPerUnit);
  group = moved;
}

void EdgeGraph::cover(uint64_t id_limit) {
  const uint64_t first = groups_.size(), last = id_limit * width_;
  if (first >= last) return;
  groups_.resize(last);
  for (uint64_t index = first; index < last; ++index) groups_[index] = {0, 0, 0, kRatingOne};
}

void EdgeGraph::remove_categories(const std::vector<bool>& gone) {
  for (uint64_t index = 0; index < groups_.size(); ++index) {
    EdgeGroup& group = groups_[index];
    const MutableEdges span = edit(group);
    uint32_t kept = 0;
    if (gone[index / width_]) {
      group.rating = kRatingOne;
    } else {
      for (uint32_t i = 0; i < span.size; ++i) {
        span.targets[kept] = span.targets[i];
        span.weights[kept] = span.weights[i];
        kept += gone[static_cast<size_t>(span.targets[i])] ? 0 : 1;
      }
    }
    if (kept == span.size) continue;
    totals_->edges -= span.size - kept;
    group.size = kept;
    move(group, kept);
  }
}

void EdgeGraph::renumber(std::span<const CategoryId> new_ids) {
  uint64_t end = width_;
  for (uint64_t index = width_; index < groups_.size(); ++index) {
    EdgeGroup group = groups_[index];
    const MutableEdges span = edit(group);
    const bool stays = new_ids[index / width_] != kNoCategory;
    uint32_t kept = 0;
    for (uint32_t i = 0; stays && i < span.size; ++i) {
      span.targets[kept] = new_ids[static_cast<size_t>(span.targets[i])];
      span.weights[kept] = span.weights[i];
      kept += span.targets[kept] != kNoCategory ? 1 : 0;
    }
    totals_->edges -= span.size - kept;
    group.size = kept;
    if (kept == 0) move(group, 0);
    if (stays) groups_[end++] = group;
  }
  groups_.resize(std::min(end, groups_.size()));
}

}  // namespace catena
