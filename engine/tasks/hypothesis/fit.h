#pragma once

#include <vector>

#include "engine/tasks/hypothesis/hypothesis.h"
#include "engine/tasks/svm/solver.h"

namespace catena::tasks {

struct Settings {
  Kernel kernel;
  double cost = 1;
  bool scale = false;    // standardise the columns
  bool balance = false;  // each side of a split gets the same total of bounds
};

struct SupportVector {
  uint32_t row;
  double alpha;
  bool at_bound;
};

// One machine's solution, in terms of the examples.
struct Dual {
  ClassSplit split;
  std::vector<SupportVector> vectors;
};

// What a fit is given beyond its examples. Any part may be empty.
struct FitHints {
  std::vector<double> extra_bounds;  // for each row: cᵢ of equation 1
  Matrix priors;                     // for each row and split: an output to be improved on
  std::span<const Dual> start;       // an earlier solution, on the first rows
};

// Totals over the machines.
struct FitReport {
  uint64_t iterations = 0;
  uint64_t support_vectors = 0;  // a row counts once
  double objective = 0;
  bool converged = true;
};

struct Fit {
  Expansion expansion;
  std::vector<Dual> duals;
  FitReport report;
};

// The rows on either side of a split, with their signs.
struct SplitRows {
  std::vector<uint32_t> rows;
  std::vector<double> signs;
  // For each row, the weight that makes both sides count the same; 1 on average.
  std::vector<double> balancing_weights;
  bool has_both_sides = false;

  SplitRows(ClassSplit split, std::span<const uint32_t> labels);
};

// Trains a machine for each split. `rows` are the examples' rows in some feature space.
Fit fit(const Examples& examples, const SparseRows& rows, const Settings& settings,
        const FitHints& hints, const SolverOptions& solver);

}  // namespace catena::tasks
