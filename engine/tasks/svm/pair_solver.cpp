#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/tasks/svm/kernel_cache.h"
#include "engine/tasks/svm/solver.h"
#include "engine/tasks/svm/vector_ops.h"

namespace catena::tasks {
namespace {

constexpr uint64_t kShrinkEvery = 250;
// Near the end, steps between free coefficients zigzag, and overshooting saves a fifth of them.
constexpr double kEndGap = 0.1;
constexpr double kOvershoot = 1.4;

// Works on β = y·α, so that a step raises one coefficient and lowers another by as much.
class PairSolver {
 public:
  PairSolver(const SparseRows& rows, const Problem& problem, const SolverOptions& solver)
      : rows_(rows),
        problem_(problem),
        solver_(solver),
        full_cache_(problem.kernel, rows, solver.cache_bytes / 4 * 3) {
    const std::vector<double> start = feasible_start(problem);
    for (size_t i = 0; i < rows.size(); ++i) {
      beta_.push_back(problem.signs[i] * start[i]);
      settled_residual_.push_back(problem.signs[i] * problem.margins[i]);
      self_kernel_.push_back(problem.kernel.type == KernelType::rbf ? 1 : squared_norm(rows[i]));
    }
    settled_beta_.resize(rows.size());
  }

  Solution run() {
    const uint64_t limit = std::max<uint64_t>(10'000'000, 100 * beta_.size());
    uint64_t iterations = 0;
    // Rows set aside are looked at again when the end is near, and at the end.
    double goal = 10 * solver_.tolerance;
    for (activate_all(); gap() >= solver_.tolerance && iterations < limit; activate_all()) {
      while (gap() >= goal && iterations < limit) {
        if (iterations++ % kShrinkEvery == 0) {
          shrink();
          if (solver_.tick) solver_.tick(iterations);
        }
        step();
      }
      goal = solver_.tolerance;
    }
    return solution(iterations);
  }

 private:
  double gap() const { return extremes_.top - extremes_.bottom; }
  double ceiling(uint32_t row) const { return problem_.signs[row] > 0 ? problem_.bounds[row] : 0; }
  double floor(uint32_t row) const { return problem_.signs[row] > 0 ? 0 : -problem_.bounds[row]; }
  KernelCache& cache() { return narrow_cache_ ? *narrow_cache_ : full_cache_; }
  ActiveRows view() {
    return {residual_.size(), residual_.data(), rise_barrier_.data(), fall_barrier_.data(),
            diagonal_.data()};
  }
  // How far an active row is from meeting the optimality conditions; negative if it meets them.
  double violation(size_t i) const {
    return std::max(residual_[i] - rise_barrier_[i] - extremes_.bottom,
                    extremes_.top - residual_[i] - fall_barrier_[i]);
  }

  void step() {
    const size_t i = extremes_.top_row;
    const float* first = kernel_row(i, first_);
    const size_t j = best_partner(view(), extremes_, first);
    const float* second = kernel_row(j, second_);

    const uint32_t up = active_[i], down = active_[j];
    const double curvature = std::max(diagonal_[i] + diagonal_[j] - 2 * first[j], kLeastCurvature);
    const double room_up = ceiling(up) - beta_[up], room_down = beta_[down] - floor(down);
    const bool zigzags = gap() < kEndGap && fall_barrier_[i] + rise_barrier_[j] == 0;
    const double wanted = (zigzags ? kOvershoot : 1) * (residual_[i] - residual_[j]) / curvature;
    const double length = std::min({wanted, room_up, room_down});
    beta_[up] = length == room_up ? ceiling(up) : beta_[up] + length;
    beta_[down] = length == room_down ? floor(down) : beta_[down] - length;
    set_barriers(i);
    set_barriers(j);
    extremes_ = step_and_scan(view(), length, first, second);
  }

  void set_barriers(size_t i) {
    const uint32_t row = active_[i];
    rise_barrier_[i] = beta_[row] < ceiling(row) ? 0 : INFINITY;
    fall_barrier_[i] = beta_[row] > floor(row) ? 0 : INFINITY;
  }

  // The kernel between one active row and all of them, gathered into `buffer` if need be.
  const float* kernel_row(size_t i, std::vector<float>& buffer) {
    if (!cache().holds(places_[i])) load_with_likely_rows(i);
    const float* values = cache().use(places_[i]);
    if (places_.size() == cache().rows()) return values;
    for (size_t k = 0; k < places_.size(); ++k) buffer[k] = values[places_[k]];
    return buffer.data();
  }

  // Kernel rows are far cheaper in batches, and the worst violators will be wanted soon.
  void load_with_likely_rows(size_t wanted) {
    std::vector<uint32_t> rows{places_[wanted]};
    if (cache().batch() > 1) {
      std::vector<std::pair<double, uint32_t>> sides[2];
      for (size_t i = 0; i < places_.size(); ++i)
        if (i != wanted && violation(i) > 0 && !cache().holds(places_[i]))
          sides[rise_barrier_[i] == 0].emplace_back(-violation(i), places_[i]);
      for (auto& side : sides) {
        const size_t room = (&side == sides ? cache().batch() / 2 : cache().batch()) - rows.size();
        const auto last = side.begin() + std::min(room, side.size());
        std::partial_sort(side.begin(), last, side.end());
        for (auto each = side.begin(); each != last; ++each) rows.push_back(each->second);
      }
    }
    cache().load(rows);
  }

  // Sets aside the rows that rest at a bound and are pressed against it.
  void shrink() {
    std::vector<uint32_t> rows, places;
    std::vector<double> pulls;
    for (size_t i = 0; i < active_.size(); ++i) {
      if (violation(i) < 0) continue;
      rows.push_back(active_[i]);
      places.push_back(places_[i]);
      pulls.push_back(residual_[i]);
    }
    // Whole kernel rows need no gathering, which is worth keeping until most rows can go.
    if (rows.size() >= std::min(active_.size(), cache().rows() / 2)) return;
    places_ = std::move(places);
    // If their kernel rows do not fit the cache, shorter ones will, and are computed sooner.
    if (rows.size() > cache().capacity()) {
      narrow_cache_.reset();
      narrow_rows_ = rows_.select(rows);
      narrow_cache_.emplace(problem_.kernel, narrow_rows_, solver_.cache_bytes / 4);
      places_ = first_rows(rows.size());
    }
    activate(std::move(rows), std::move(pulls));
  }

  // Brings every row's residual up to date with the coefficients that moved since the last call.
  void activate_all() {
    if (active_.size() == beta_.size()) {
      std::copy_n(residual_.begin(), beta_.size(), settled_residual_.begin());
      settled_beta_ = beta_;
    }
    std::vector<uint32_t> missing;
    for (uint32_t row = 0; row < beta_.size(); ++row) {
      if (beta_[row] == settled_beta_[row]) continue;
      if (full_cache_.holds(row)) {
        settle(row);
      } else {
        missing.push_back(row);
      }
    }
    for (std::span rest(missing); !rest.empty();) {
      const auto batch = rest.first(std::min(rest.size(), full_cache_.batch()));
      full_cache_.load(batch);
      for (const uint32_t row : batch) settle(row);
      rest = rest.subspan(batch.size());
    }
    narrow_cache_.reset();
    places_ = first_rows(beta_.size());
    activate(places_, settled_residual_);
  }

  void settle(uint32_t row) {
    const float* values = full_cache_.use(row);
    const double change = beta_[row] - settled_beta_[row];
    for (size_t i = 0; i < settled_residual_.size(); ++i)
      settled_residual_[i] -= change * values[i];
    settled_beta_[row] = beta_[row];
  }

  void activate(std::vector<uint32_t> rows, std::vector<double> pulls) {
    active_ = std::move(rows);
    residual_ = std::move(pulls);
    const size_t padded = whole_panels(active_.size());
    residual_.resize(padded);
    diagonal_.resize(padded);
    first_.resize(padded);
    second_.resize(padded);
    rise_barrier_.assign(padded, INFINITY);
    fall_barrier_.assign(padded, INFINITY);
    for (size_t i = 0; i < active_.size(); ++i) {
      diagonal_[i] = self_kernel_[active_[i]];
      set_barriers(i);
    }
    extremes_ = step_and_scan(view(), 0, first_.data(), first_.data());
  }

  Solution solution(uint64_t iterations) const {
    Solution result;
    result.iterations = iterations;
    result.converged = gap() < solver_.tolerance;
    double free_residual = 0, free_rows = 0;
    for (size_t i = 0; i < beta_.size(); ++i) {
      result.alphas.push_back(std::abs(beta_[i]));
      result.objective -= beta_[i] * (residual_[i] + problem_.signs[i] * problem_.margins[i]) / 2;
      if (rise_barrier_[i] + fall_barrier_[i] > 0) continue;
      free_residual += residual_[i];
      ++free_rows;
    }
    result.bias =
        free_rows > 0 ? free_residual / free_rows : (extremes_.top + extremes_.bottom) / 2;
    return result;
  }

  const SparseRows& rows_;
  const Problem& problem_;
  const SolverOptions& solver_;
  KernelCache full_cache_;
  SparseRows narrow_rows_;  // the active rows, and some that have since been set aside
  std::optional<KernelCache> narrow_cache_;
  // For every row. `settled_residual_` is right for `settled_beta_`.
  std::vector<double> beta_, self_kernel_, settled_beta_, settled_residual_;
  // For the active rows, padded to whole panels.
  std::vector<uint32_t> active_;
  std::vector<uint32_t> places_;  // among the rows of cache()
  std::vector<double> residual_, rise_barrier_, fall_barrier_, diagonal_;
  std::vector<float> first_, second_;
  Extremes extremes_{};
};

}  // namespace

Solution solve_by_pairs(const SparseRows& rows, const Problem& problem,
                        const SolverOptions& solver) {
  return PairSolver(rows, problem, solver).run();
}

}  // namespace catena::tasks
