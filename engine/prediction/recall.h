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

  // Every candidate of the groups. The result lives until the next call.
  std::span<const Scored> all(std::span<const EdgeGroup> groups);
  // The `count` best of them, best first; a tie goes to the lower id.
  std::span<const Scored> best(std::span<const EdgeGroup> groups, size_t count);

 private:
  const EdgeGraph& graph_;
  std::vector<Scored> candidates_;
  std::vector<uint32_t> places_;  // a hash table from category to 1 + its place in candidates_
};

}  // namespace catena
