#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace catena::tasks {

// Turns the scores of a row's classes into probabilities, by temperature scaling:
//
//   p(c) ∝ exp(sharpness × score(c)) × prior(c) ^ prior_weight
//
// The scores already favour large classes to some degree, which `prior_weight` allows for.
struct Calibration {
  double sharpness = 2;
  double prior_weight = 1;
  std::vector<double> priors{};  // each class's share of the training rows

  // `familiarity` runs from 1, for a row like those learned from, to 0, which gives the priors.
  std::vector<double> probabilities(std::span<const double> scores, double familiarity) const;
};

// The outcome for a row that the classifier had not learned from.
struct HeldOutRow {
  std::vector<double> scores;
  double familiarity;
  uint32_t label;  // the true one
};

// The calibration under which the rows' labels are most likely. The rows of each class are
// weighted to make up its prior.
Calibration fit_calibration(std::span<const HeldOutRow> rows, std::vector<double> priors);

}  // namespace catena::tasks
