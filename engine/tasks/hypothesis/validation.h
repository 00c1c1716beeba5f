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

// Holds out each quarter of the rows `tested` in turn, and learns from their other three quarters
// and from the rows `always`. The feature space is fitted anew each time.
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
