#pragma once

#include <span>
#include <vector>

#include "store/records/edge_graph.h"

namespace catena {

// The paper's prediction: a candidate's score is the sum of its active edges' weights, each
// scaled by its predictor's rating.
class Recall {
 public:
  struct Scored {
    CategoryId category;
    int32_t sum;

    double score() const { return static_cast<double>(sum) / kScoreOne; }
  };

  explicit Recall(const EdgeGraph& graph) : graph_(graph) {}

  // The `count` best candidates of the groups, best first; a tie goes to the lower id. Looks at
  // the `depth` heaviest edges of each group. The result lives until the next call.
  std::span<const Scored> best(std::span<const EdgeGroup* const> groups, size_t count,
                               uint32_t depth = kMaxGroupSize);

 private:
  const EdgeGraph& graph_;
  std::vector<Scored> candidates_;
  std::vector<uint32_t> places_;  // a hash table from category to 1 + its place in candidates_
};

}  // namespace catena
