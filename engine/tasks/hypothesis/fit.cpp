#include "engine/tasks/hypothesis/fit.h"

#include <algorithm>
#include <cmath>

namespace catena::tasks {
namespace {

Problem pose(const SplitRows& members, ClassSplit split, size_t number, const Settings& settings,
             const FitHints& hints) {
  const size_t count = members.rows.size();
  Problem problem{settings.kernel, members.signs, std::vector(count, settings.cost),
                  std::vector(count, 1.0), std::vector(count, 0.0)};
  for (size_t i = 0; i < count; ++i) {
    const uint32_t row = members.rows[i];
    if (settings.balance) problem.bounds[i] *= members.balancing_weights[i];
    if (!hints.extra_bounds.empty()) problem.bounds[i] += hints.extra_bounds[row];
    if (hints.priors.rows > 0) problem.margins[i] -= members.signs[i] * hints.priors[row][number];
  }
  const auto earlier = std::ranges::find(hints.start, split, &Dual::split);
  if (earlier == hints.start.end()) return problem;
  for (const SupportVector& vector : earlier->vectors) {
    const size_t i = std::ranges::lower_bound(members.rows, vector.row) - members.rows.begin();
    if (i < count) problem.start[i] = vector.at_bound ? problem.bounds[i] : vector.alpha;
  }
  return problem;
}

}  // namespace

SplitRows::SplitRows(ClassSplit split, std::span<const uint32_t> labels) {
  for (uint32_t row = 0; row < labels.size(); ++row) {
    if (split.sign(labels[row]) == 0) continue;
    rows.push_back(row);
    signs.push_back(split.sign(labels[row]));
  }
  const size_t positives = std::ranges::count(signs, 1.0), negatives = rows.size() - positives;
  has_both_sides = positives > 0 && negatives > 0;
  for (const double sign : signs)
    balancing_weights.push_back(rows.size() / (2.0 * (sign > 0 ? positives : negatives)));
}

Fit fit(const Examples& examples, const SparseRows& rows, const Settings& settings,
        const FitHints& hints, const SolverOptions& solver) {
  Fit result;
  FitReport& report = result.report;
  std::vector<Machine> machines;
  std::vector<bool> supports(rows.size());
  for (const ClassSplit split : plan_splits(examples)) {
    const SplitRows members(split, examples.labels);
    const Problem problem = pose(members, split, machines.size(), settings, hints);
    Machine& machine = machines.emplace_back(Machine{split, {}, 0});
    Dual& dual = result.duals.emplace_back(Dual{split, {}});
    if (!members.has_both_sides) {  // as in a fold that lacks a rare class
      machine.bias = members.signs.empty() ? 0 : members.signs[0];
      continue;
    }
    const Solution solution = members.rows.size() == rows.size()
                                  ? solve(rows, problem, solver)
                                  : solve(rows.select(members.rows), problem, solver);
    machine.bias = solution.bias;
    for (size_t i = 0; i < members.rows.size(); ++i) {
      const double alpha = solution.alphas[i];
      if (alpha == 0) continue;
      machine.terms.push_back({members.rows[i], members.signs[i] * alpha});
      dual.vectors.push_back({members.rows[i], alpha, alpha == problem.bounds[i]});
      supports[members.rows[i]] = true;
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
