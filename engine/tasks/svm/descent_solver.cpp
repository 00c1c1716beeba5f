#include <algorithm>
#include <cmath>
#include <random>

#include "engine/tasks/svm/solver.h"

namespace catena::tasks {
namespace {

constexpr uint64_t kMostPasses = 2000;

// Minimises the objective plus bias·s + ½·stiffness·s², where s = Σ yᵢαᵢ, and after each pass moves
// the bias so as to bring s to zero: the method of multipliers.
class DescentSolver {
 public:
  DescentSolver(const SparseRows& rows, const Problem& problem)
      : rows_(rows), problem_(problem), alphas_(feasible_start(problem)), weights_(rows.width) {
    for (size_t i = 0; i < rows.size(); ++i) {
      norms_.push_back(squared_norm(rows[i]));
      stiffness_ += 0.05 * norms_[i] / rows.size();
      if (alphas_[i] > 0) add_to_weights(i, alphas_[i]);
    }
    if (stiffness_ == 0) stiffness_ = 1;
    bias_ = bias_of_free_rows();
  }

  Solution run(const SolverOptions& solver) {
    Solution result;
    const uint64_t limit = std::max<uint64_t>(kMostPasses * rows_.size(), 20'000'000);
    std::vector<uint32_t> active = first_rows(rows_.size());
    double worst = INFINITY, goal = 100 * solver.tolerance;
    for (uint64_t visits = 0;;) {
      const bool whole = active.size() == rows_.size();
      visits += active.size() + 1;
      worst = pass(active, worst);
      if (solver.tick) solver.tick(iterations_);
      result.converged = whole && worst < solver.tolerance / 2;
      if (result.converged || visits > limit) break;
      if (worst >= goal) continue;
      // Rows set aside are looked at again each time the violation has fallen tenfold.
      goal = std::max(worst / 10, solver.tolerance / 2);
      active = first_rows(rows_.size());
    }

    result.alphas = alphas_;
    result.bias = bias_;
    result.objective = linear_objective(rows_, problem_, result);
    result.iterations = iterations_;
    return result;
  }

 private:
  // Visits the rows in random order, and sets aside those pressed against a bound by more than
  // `slack`. Returns the worst violation of the optimality conditions.
  double pass(std::vector<uint32_t>& active, double slack) {
    for (size_t i = active.size(); i > 1; --i) std::swap(active[i - 1], active[random_() % i]);
    double worst = 0;
    std::erase_if(active, [&](uint32_t i) {
      const double score = product(i) + bias_ + stiffness_ * imbalance_;
      const double gradient = problem_.signs[i] * score - problem_.margins[i];
      if (alphas_[i] == (gradient > 0 ? 0 : problem_.bounds[i])) return std::abs(gradient) > slack;
      worst = std::max(worst, std::abs(gradient));
      const double alpha =
          std::clamp(alphas_[i] - gradient / (norms_[i] + stiffness_), 0.0, problem_.bounds[i]);
      add_to_weights(i, alpha - alphas_[i]);
      alphas_[i] = alpha;
      ++iterations_;
      return false;
    });
    bias_ += stiffness_ * imbalance_;
    return std::max(worst, 10 * stiffness_ * std::abs(imbalance_));
  }

  double product(size_t i) const {
    double sums[4] = {};  // independent, so that the additions overlap
    const Row row = rows_[i];
    size_t k = 0;
    for (; k + 4 <= row.size(); k += 4)
      for (size_t lane = 0; lane < 4; ++lane)
        sums[lane] += weights_[row[k + lane].column] * row[k + lane].value;
    for (; k < row.size(); ++k) sums[0] += weights_[row[k].column] * row[k].value;
    return sums[0] + sums[1] + sums[2] + sums[3];
  }

  void add_to_weights(size_t i, double change) {
    change *= problem_.signs[i];
    for (const Entry entry : rows_[i]) weights_[entry.column] += change * entry.value;
    imbalance_ += change;
  }

  // The bias that a warm start implies.
  double bias_of_free_rows() const {
    double sum = 0, count = 0;
    for (size_t i = 0; i < alphas_.size(); ++i) {
      if (alphas_[i] == 0 || alphas_[i] == problem_.bounds[i]) continue;
      sum += problem_.signs[i] * problem_.margins[i] - product(i);
      ++count;
    }
    return count > 0 ? sum / count : 0;
  }

  const SparseRows& rows_;
  const Problem& problem_;
  std::vector<double> alphas_, weights_, norms_;
  double bias_ = 0;
  double imbalance_ = 0;
  double stiffness_ = 0;
  uint64_t iterations_ = 0;
  std::minstd_rand random_;
};

}  // namespace

Solution solve_by_descent(const SparseRows& rows, const Problem& problem,
                          const SolverOptions& solver) {
  return DescentSolver(rows, problem).run(solver);
}

}  // namespace catena::tasks
