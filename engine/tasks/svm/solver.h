#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/tasks/svm/kernel.h"

namespace catena::tasks {

// Minimise ½ ΣΣ αᵢαⱼyᵢyⱼK(xᵢ,xⱼ) − Σ mᵢαᵢ, with Σ yᵢαᵢ = 0 and 0 ≤ αᵢ ≤ boundᵢ.
// Each vector has an element for each row, and both signs occur.
struct Problem {
  Kernel kernel;
  std::vector<double> signs;    // y: 1 or -1
  std::vector<double> bounds;   // positive
  std::vector<double> margins;  // m: 1 in a plain SVM
  std::vector<double> start;    // α to begin from; need not be feasible
};

struct SolverOptions {
  size_t cache_bytes = size_t{1} << 30;
  double tolerance = 1e-3;  // of the optimality conditions, as in libsvm
  // Called now and then with the iterations so far. To stop the solver, throw.
  std::function<void(uint64_t)> tick;
};

// The decision function is Σ αᵢyᵢK(xᵢ,x) + bias.
struct Solution {
  std::vector<double> alphas;
  double bias = 0;
  double objective = 0;
  uint64_t iterations = 0;
  bool converged = true;  // false if it stopped at the limit on iterations
};

// Picks one of the two methods below.
Solution solve(const SparseRows& rows, const Problem& problem, const SolverOptions& solver);

// Sequential minimal optimisation with second-order selection (Fan, Chen and Lin, 2005) and
// shrinking. An iteration moves two coefficients.
Solution solve_by_pairs(const SparseRows& rows, const Problem& problem,
                        const SolverOptions& solver);

// For the linear kernel alone: dual coordinate descent (Hsieh et al., 2008), with the bias as the
// multiplier of Σ yᵢαᵢ = 0. An iteration moves one coefficient and costs one row's nonzeros.
Solution solve_by_descent(const SparseRows& rows, const Problem& problem,
                          const SolverOptions& solver);

// The objective under the linear kernel, in double precision.
double linear_objective(const SparseRows& rows, const Problem& problem, const Solution& solution);

// The problem's start, moved into the constraints.
std::vector<double> feasible_start(const Problem& problem);

}  // namespace catena::tasks
