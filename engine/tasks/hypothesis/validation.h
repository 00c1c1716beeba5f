#pragma once

#include <span>
#include <vector>

#include "engine/tasks/hypothesis/confusion.h"
#include "engine/tasks/hypothesis/fit.h"

namespace catena::tasks {

// The classes that a hypothesis gives the rows of `table`.
std::vector<uint32_t> classify(const Hypothesis& hypothesis, const Table& table, size_t classes);

Hypothesis fit_without_transfer(const Examples& examples, const Settings& settings,
                                const SolverOptions& solver);

// The solver's tolerance in cross-validation. Labels settle long before the coefficients do.
inline constexpr double kValidationTolerance = 0.05;

struct Fold {
  std::vector<uint32_t> learned;
  std::vector<uint32_t> held;
};

// Holds out each quarter of the rows `tested` in turn, class by class. The other three quarters and
// the rows `always` are learned. Neither part of a fold is empty.
std::vector<Fold> make_folds(const Examples& examples, std::span<const uint32_t> tested,
                             std::span<const uint32_t> always);

// Learns and tests each of those folds. The feature space is fitted anew each time.
Confusion cross_validate(const Examples& examples, std::span<const uint32_t> tested,
                         std::span<const uint32_t> always, const Settings& settings,
                         const SolverOptions& solver);

// A cross-validated balanced accuracy.
struct AccuracyEstimate {
  double accuracy = 0;
  double error = 0;       // its standard error
  bool reliable = false;  // whether guessing could hardly do as well
};

// Takes a bounded time: it looks at a sample of the examples.
AccuracyEstimate estimate_accuracy(const Examples& examples, const Settings& settings,
                                   const SolverOptions& solver);

// The rows that estimate_accuracy() looks at.
Examples validation_sample(const Examples& examples);

}  // namespace catena::tasks
