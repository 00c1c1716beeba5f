#include "engine/tasks/hypothesis/calibration.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace catena::tasks {
namespace {

// The negative log likelihood, plus a penalty that keeps the parameters near their defaults when
// the rows are few, and finite when none is mistaken.
double loss(const Calibration& calibration, std::span<const HeldOutRow> rows,
            std::span<const double> class_weights) {
  const Calibration usual;
  double sum = std::pow(std::log(calibration.sharpness / usual.sharpness), 2) / 2 +
               std::pow(calibration.prior_weight - usual.prior_weight, 2);
  for (const HeldOutRow& row : rows)
    sum -= class_weights[row.label] *
           std::log(calibration.probabilities(row.scores, row.familiarity)[row.label] + 1e-9);
  return sum;
}

}  // namespace

std::vector<double> Calibration::probabilities(std::span<const double> scores,
                                               double familiarity) const {
  std::vector<double> all(scores.size());
  for (size_t c = 0; c < all.size(); ++c)
    all[c] = familiarity * sharpness * scores[c] +
             std::lerp(1.0, prior_weight, familiarity) * std::log(priors[c]);
  const double top = std::ranges::max(all);
  double total = 0;
  for (double& each : all) total += each = std::exp(each - top);
  for (double& each : all) each /= total;
  return all;
}

Calibration fit_calibration(std::span<const HeldOutRow> rows, std::vector<double> priors) {
  std::vector<double> class_weights(priors.size());
  for (const HeldOutRow& row : rows) ++class_weights[row.label];
  for (size_t c = 0; c < priors.size(); ++c)
    class_weights[c] = priors[c] * rows.size() / std::max(class_weights[c], 1.0);

  // A compass search: step along either parameter while that helps, and otherwise halve the step.
  Calibration best{.priors = std::move(priors)};
  double least = loss(best, rows, class_weights);
  for (double step = 0.5; step > 0.02;) {
    const double before = least;
    for (const auto& [first, second] : {std::pair{1, 0}, {-1, 0}, {0, -1}, {0, 1}}) {
      Calibration next = best;
      next.sharpness *= std::exp(first * step);
      next.prior_weight += second * step;
      const double value = loss(next, rows, class_weights);
      if (value < least) best = std::move(next);
      least = std::min(least, value);
    }
    if (!(least < before)) step /= 2;
  }
  return best;
}

}  // namespace catena::tasks
