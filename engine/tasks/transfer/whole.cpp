#include <cmath>

#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

// Each output counts by how far its accuracy is from a guess's, and against itself if it is worse.
// The sizes sum to 1.
std::vector<double> accuracy_weights(const Matrix& outputs, const Entrants& entrants) {
  std::vector<double> weights(outputs.columns);
  for (size_t i = 0; i < entrants.rows.size(); ++i)
    for (size_t k = 0; k < weights.size(); ++k)
      weights[k] += std::copysign(entrants.balancing_weights[i],
                                  entrants.signs[i] * outputs[entrants.rows[i]][k]);
  double total = 0;
  for (const double weight : weights) total += std::abs(weight);
  for (double& weight : weights) weight = total > 1e-6 ? weight / total : 0;
  return weights;
}

}  // namespace

Borrowing transfer_whole(const Target& target, std::span<const Lender> lenders) {
  Borrowed borrowed;
  borrowed.sources = sources_of(lenders);
  const Matrix outputs = Committee(borrowed.sources).outputs(target.examples);

  Expansion& sum = borrowed.over_sources;
  sum.basis.width = outputs.columns;
  std::vector<double> sizes(outputs.columns);
  for (const Contest contest : plan_contests(target.examples)) {
    const auto weights = accuracy_weights(outputs, Entrants(contest, target.examples.labels));
    sum.machines.push_back({contest, {{static_cast<uint32_t>(sum.basis.size()), 1}}, 0});
    sum.basis.add_dense(weights);
    for (size_t k = 0; k < sizes.size(); ++k) sizes[k] += std::abs(weights[k]);
  }

  Guidance guidance;
  guidance.priors = Evaluator(sum).outputs(as_rows(outputs));
  Fit correction = fit(target.examples, target.rows, target.settings, guidance, target.effort);
  borrowed.direct = {target.space, std::move(correction.expansion)};
  auto notes = contributions(lenders, sum_by_source(borrowed.sources, sizes));
  return {std::move(borrowed), std::move(notes), correction.report};
}

}  // namespace catena::tasks
