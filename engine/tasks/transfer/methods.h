#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/tasks/transfer/source.h"

// The ways to learn from stored tasks. Each requires at least one source, and reports on the
// sources in the order given.
namespace catena::tasks {

// The task being learned.
struct Target {
  const Examples& examples;
  const FeatureSpace& space;
  const SparseRows& rows;  // the examples in that space
  const Settings& settings;
  const SolverOptions& solver;
};

struct RaisedBounds {
  std::vector<double> extra;  // cᵢ of equation 1
  std::vector<Contribution> contributions;
};

// The paper's method. A class takes from a source if their divergence is below `threshold`.
RaisedBounds transfer_selectively(const Target& target, std::span<const SourceTask> tasks,
                                  double threshold);

// The Kullback-Leibler divergence between two sets of rows, taken as normal in each column
// independently, and averaged over the columns. It does not depend on the order of the rows.
double divergence(std::span<const Spread> from, std::span<const Spread> to);

struct Borrowing {
  std::optional<Borrowed> borrowed;  // empty if the task does as well alone
  std::vector<double> weights;       // for each source, in proportion to what it gave
  std::optional<FitReport> report;   // if it took an SVM
};

// Regular hypothesis transfer: an SVM learns what a weighted sum of the sources gets wrong.
Borrowing transfer_whole(const Target& target, const SourcePool& pool);

// For numbers: least-squares machines whose kernels also compare the sources' outputs, averaged by
// their marginal likelihood.
Borrowing blend_kernels(const Target& target, SourcePool& pool);

// For text: an SVM on features weighted by what the sources know of them, and on their outputs.
Borrowing enrich_features(const Target& target, const SourcePool& pool);

// Whichever of the last three `method` means for this target. It is `whole` or `automatic`.
inline Borrowing borrow(Transfer method, const Target& target, SourcePool& pool) {
  if (method == Transfer::whole) return transfer_whole(target, pool);
  return target.examples.is_text() ? enrich_features(target, pool) : blend_kernels(target, pool);
}

}  // namespace catena::tasks
