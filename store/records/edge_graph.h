#pragma once

#include <span>
#include <vector>

#include "store/records/block_pool.h"
#include "store/records/edge_group.h"

namespace catena {

struct EdgeTotals {
  uint64_t edges;
};

// The same number of edge groups for every category, and the blocks that hold their edges.
class EdgeGraph {
 public:
  static constexpr uint32_t kEdgesPerUnit = 2;
  using Pool = BlockPool<kEdgesPerUnit * (sizeof(CategoryId) + sizeof(uint16_t)), 33>;

  EdgeGraph(Region& groups, Cell<EdgeTotals> totals, Pool pool, uint32_t groups_per_category)
      : groups_(groups), totals_(totals), pool_(pool), width_(groups_per_category) {}

  uint64_t size() const { return totals_->edges; }
  uint32_t groups_per_category() const { return width_; }

  // A category's groups, side by side. Valid until the next cover.
  const EdgeGroup* groups(CategoryId id) const { return &groups_[first_group(id)]; }
  EdgeGroup* groups(CategoryId id) { return &groups_[first_group(id)]; }

  Edges edges(const EdgeGroup& group) const {
    const auto* targets = reinterpret_cast<const CategoryId*>(
        pool_.at(group.block, group.capacity() / kEdgesPerUnit));
    return {targets, reinterpret_cast<const uint16_t*>(targets + group.capacity()),
            static_cast<uint32_t>(group.size)};
  }
  MutableEdges edit(const EdgeGroup& group) {
    const Edges span = edges(group);
    return {const_cast<CategoryId*>(span.targets), const_cast<uint16_t*>(span.weights), span.size};
  }

  // Whether `group` can have `size` edges in its block, without wasting most of it.
  static bool fits(const EdgeGroup& group, uint32_t size) {
    return size <= group.capacity() && 4 * size > group.capacity();
  }
  // Moves `group` to the smallest block that holds `size` edges, keeping as many as fit.
  void move(EdgeGroup& group, uint32_t size);
  // Whoever changes a group's size reports it here.
  void count_edges(int64_t change) { totals_->edges += change; }

  // Points each edge at new_target(its target), and drops those that get kNoCategory.
  template <class NewTarget>
  void retarget(EdgeGroup& group, NewTarget new_target) {
    const MutableEdges span = edit(group);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < span.size; ++i) {
      span.targets[kept] = new_target(span.targets[i]);
      span.weights[kept] = span.weights[i];
      kept += span.targets[kept] != kNoCategory ? 1 : 0;
    }
    totals_->edges -= span.size - kept;
    group.size = kept;
  }

  // Gives each id below `id_limit` that has no groups yet empty ones with a rating of 1.
  void cover(uint64_t id_limit);
  uint64_t id_limit() const { return groups_.size() / width_; }
  // Gives each category its new id, which is no higher, and drops those that get kNoCategory.
  void renumber(std::span<const CategoryId> new_ids);

  const Pool& pool() const { return pool_; }
  Pool& pool() { return pool_; }

  void prefetch_edges(const EdgeGroup& group) const {
    const uint32_t weights = sizeof(CategoryId) * group.capacity();
    for (const uint32_t byte : {0U, 64U, 127U, weights, weights + 63})
      pool_.prefetch(group.block, byte);
    if (group.size <= 32) return;
    for (const uint32_t byte : {191U, 255U, 319U, 383U, weights + 127, weights + 191})
      pool_.prefetch(group.block, byte);
  }

 private:
  uint64_t first_group(CategoryId id) const { return static_cast<uint64_t>(id) * width_; }

  Arena<EdgeGroup> groups_;
  Cell<EdgeTotals> totals_;
  Pool pool_;
  uint32_t width_;
};

}  // namespace catena
