#include "engine/tasks/svm/solver.h"

#include <algorithm>
#include <cmath>

namespace catena::tasks {

Solution solve(const SparseRows& rows, const Problem& problem, const SolverOptions& solver) {
  // Kernel rows cost time in the square of the rows, which a linear machine need not pay.
  const bool descend = problem.kernel.type == KernelType::linear &&
                       (rows.size() > 4000 || rows.density() < kSparseDensity);
  if (descend) return solve_by_descent(rows, problem, solver);
  Solution solution = solve_by_pairs(rows, problem, solver);
  // Rounding in long products hardly moves the solution, but shows in an objective made from them.
  if (problem.kernel.type == KernelType::linear)
    solution.objective = linear_objective(rows, problem, solution);
  return solution;
}

double linear_objective(const SparseRows& rows, const Problem& problem, const Solution& solution) {
  std::vector<double> weights(rows.width);
  double objective = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    const double signed_alpha = problem.signs[i] * solution.alphas[i];
    if (signed_alpha == 0) continue;
    for (const Entry entry : rows[i]) weights[entry.column] += signed_alpha * entry.value;
    // The bias is the price of whatever is left of Σ yᵢαᵢ.
    objective += signed_alpha * solution.bias - solution.alphas[i] * problem.margins[i];
  }
  for (const double weight : weights) objective += weight * weight / 2;
  return objective;
}

std::vector<double> feasible_start(const Problem& problem) {
  std::vector<double> alphas(problem.signs.size());
  double excess = 0;
  for (size_t i = 0; i < alphas.size(); ++i) {
    alphas[i] = std::clamp(problem.start[i], 0.0, problem.bounds[i]);
    excess += problem.signs[i] * alphas[i];
  }
  // The heavier side gives way. Coefficients at their bound go last: most belong there.
  const double side = excess > 0 ? 1 : -1;
  excess = std::abs(excess);
  for (const bool bounded_too : {false, true}) {
    const auto gives = [&](size_t i) {
      return problem.signs[i] == side && (bounded_too || alphas[i] < problem.bounds[i]);
    };
    double available = 0;
    for (size_t i = 0; i < alphas.size(); ++i) available += gives(i) ? alphas[i] : 0;
    const double taken = std::min(excess, available);
    if (taken == 0) continue;
    for (size_t i = 0; i < alphas.size(); ++i)
      if (gives(i)) alphas[i] *= 1 - taken / available;
    excess -= taken;
  }
  return alphas;
}

}  // namespace catena::tasks
