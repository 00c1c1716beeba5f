#include "engine/tasks/hypothesis/fit.h"

#include <algorithm>
#include <cmath>

namespace catena::tasks {
namespace {

Problem pose(const Entrants& entrants, Contest contest, size_t number, const Settings& settings,
             const Guidance& guidance) {
  const size_t count = entrants.rows.size();
  Problem problem{settings.kernel, entrants.signs, std::vector(count, settings.cost),
                  std::vector(count, 1.0), std::vector(count, 0.0)};
  for (size_t i = 0; i < count; ++i) {
    const uint32_t row = entrants.rows[i];
    if (settings.balance) problem.bounds[i] *= entrants.balancing_weights[i];
    if (!guidance.extra_bounds.empty()) problem.bounds[i] += guidance.extra_bounds[row];
    if (guidance.priors.rows > 0)
      problem.margins[i] -= entrants.signs[i] * guidance.priors[row][number];
  }
  const auto earlier = std::ranges::find(guidance.start, contest, &Dual::contest);
  if (earlier == guidance.start.end()) return problem;
  for (const SupportVector& vector : earlier->vectors) {
    const size_t i = std::ranges::lower_bound(entrants.rows, vector.row) - entrants.rows.begin();
    if (i < count) problem.start[i] = vector.at_bound ? problem.bounds[i] : vector.alpha;
  }
  return problem;
}

}  // namespace

Entrants::Entrants(Contest contest, std::span<const uint32_t> labels) {
  for (uint32_t row = 0; row < labels.size(); ++row) {
    if (contest.sign(labels[row]) == 0) continue;
    rows.push_back(row);
    signs.push_back(contest.sign(labels[row]));
  }
  const size_t positives = std::ranges::count(signs, 1.0), negatives = rows.size() - positives;
  has_both_sides = positives > 0 && negatives > 0;
  for (const double sign : signs)
    balancing_weights.push_back(rows.size() / (2.0 * (sign > 0 ? positives : negatives)));
}

Fit fit(const Examples& examples, const SparseRows& rows, const Settings& settings,
        const Guidance& guidance, const Effort& effort) {
  Fit result;
  FitReport& report = result.report;
  std::vector<Machine> machines;
  std::vector<bool> supports(rows.size());
  for (const Contest contest : plan_contests(examples)) {
    const Entrants entrants(contest, examples.labels);
    const Problem problem = pose(entrants, contest, machines.size(), settings, guidance);
    Machine& machine = machines.emplace_back(Machine{contest, {}, 0});
    Dual& dual = result.duals.emplace_back(Dual{contest, {}});
    if (!entrants.has_both_sides) {  // as in a fold that lacks a rare class
      machine.bias = entrants.signs.empty() ? 0 : entrants.signs[0];
      continue;
    }
    const Solution solution = entrants.rows.size() == rows.size()
                                  ? solve(rows, problem, effort)
                                  : solve(rows.select(entrants.rows), problem, effort);
    machine.bias = solution.bias;
    for (size_t i = 0; i < entrants.rows.size(); ++i) {
      const double alpha = solution.alphas[i];
      if (alpha == 0) continue;
      machine.terms.push_back({entrants.rows[i], entrants.signs[i] * alpha});
      dual.vectors.push_back({entrants.rows[i], alpha, alpha == problem.bounds[i]});
      supports[entrants.rows[i]] = true;
    }
    report.iterations += solution.iterations;
    report.objective += solution.objective;
    report.converged &= solution.converged;
  }
  report.support_vectors = std::count(supports.begin(), supports.end(), true);
  result.expansion = make_expansion(settings.kernel, rows, std::move(machines));
  return result;
}

}  // namespace catena::tasks
