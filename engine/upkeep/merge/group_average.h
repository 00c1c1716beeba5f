#pragma once

#include <vector>

#include "engine/learning/update_rule.h"
#include "store/records/edge_graph.h"

namespace catena {

// Joins edge groups that were learned apart into what one learner might have made of both texts.
//
// After n updates at rate r, an edge weighs its target's share of them times 1 - (1 - r)^n. Shares
// are averaged by n, and the factor is that of all updates together. So young groups add up, as
// they would have, and old ones are averaged.
class GroupAverage {
 public:
  // `new_ids` takes the ids of `from` to those of `into`, or to kNoCategory. It may change between
  // calls, but no id may be added to `into`.
  GroupAverage(EdgeGraph& into, const EdgeGraph& from, const std::vector<CategoryId>& new_ids,
               UpdateRule rule);

  // Joins each group of a category of `from` to its twin. A group keeps no count of its updates, so
  // the category's frequency in each graph stands in.
  void join(CategoryId id, uint64_t frequency_into, uint64_t frequency_from);

 private:
  struct Edge {
    CategoryId target;
    double weight;
  };

  double filled_after(uint64_t updates) const;
  void add(CategoryId target, double weight);
  void write(EdgeGroup& group);

  EdgeGraph& into_;
  const EdgeGraph& from_;
  const std::vector<CategoryId>& new_ids_;
  UpdateRule rule_;
  std::vector<Edge> edges_;
  std::vector<uint16_t> places_;  // by target: one more than its place in edges_, or 0
};

}  // namespace catena
