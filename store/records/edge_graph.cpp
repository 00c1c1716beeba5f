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

void EdgeGraph::renumber(std::span<const CategoryId> new_ids) {
  uint64_t end = width_;
  for (uint64_t index = width_; index < groups_.size(); ++index) {
    EdgeGroup group = groups_[index];
    const bool goes = new_ids[index / width_] == kNoCategory;
    retarget(group, [&](CategoryId target) {
      return goes ? kNoCategory : new_ids[static_cast<size_t>(target)];
    });
    if (group.size == 0) move(group, 0);
    if (!goes) groups_[end++] = group;
  }
  groups_.resize(std::min(end, groups_.size()));
}

}  // namespace catena
