#include <cmath>

#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

// Weights each output by its balanced accuracy minus one half, so an output that is mostly wrong
// gets a negative weight. The absolute weights sum to 1.
std::vector<double> accuracy_weights(const Matrix& outputs, const SplitRows& members) {
  std::vector<double> weights(outputs.columns);
  for (size_t i = 0; i < members.rows.size(); ++i)
    for (size_t k = 0; k < weights.size(); ++k)
      weights[k] += std::copysign(members.balancing_weights[i],
                                  members.signs[i] * outputs[members.rows[i]][k]);
  double total = 0;
  for (const double weight : weights) total += std::abs(weight);
  for (double& weight : weights) weight = total > 1e-6 ? weight / total : 0;
  return weights;
}

}  // namespace

Borrowing transfer_whole(const Target& target, const SourcePool& pool) {
  Borrowed borrowed;
  borrowed.sources = pool.sources;
  const Matrix outputs = pool.ensemble.outputs(target.examples);

  Expansion& sum = borrowed.over_sources;
  sum.basis.width = outputs.columns;
  std::vector<double> sizes(outputs.columns);
  for (const ClassSplit split : plan_splits(target.examples)) {
    const auto weights = accuracy_weights(outputs, SplitRows(split, target.examples.labels));
    sum.machines.push_back({split, {{static_cast<uint32_t>(sum.basis.size()), 1}}, 0});
    sum.basis.add_dense(weights);
    for (size_t k = 0; k < sizes.size(); ++k) sizes[k] += std::abs(weights[k]);
  }

  FitHints hints;
  hints.priors = Evaluator(sum).outputs(as_rows(outputs));
  Fit correction = fit(target.examples, target.rows, target.settings, hints, target.solver);
  borrowed.direct = {target.space, std::move(correction.expansion)};
  return {std::move(borrowed), sum_by_source(pool.sources, sizes), correction.report};
}

}  // namespace catena::tasks
