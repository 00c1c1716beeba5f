#pragma once

#include <cstddef>
#include <span>

// The inner loops of the kernels and the solver, for the best instruction set of the processor.
namespace catena::tasks {

// A panel holds this many rows, column by column. Every `count` below is a multiple of it.
inline constexpr size_t kPanelRows = 64;

constexpr size_t whole_panels(size_t rows) {
  return (rows + kPanelRows - 1) / kPanelRows * kPanelRows;
}

enum class Pairing { product, squared_distance };

// Pairs each query with each of the `count` rows in `panels`. `queries` holds a dense row for each
// element of `out`.
void pair_with_panels(Pairing pairing, const float* panels, size_t count, size_t width,
                      const float* queries, std::span<float* const> out);

// value = norm + norms - 2 × value.
void products_to_distances(float* values, size_t count, float norm, const float* norms);
// value = exp(-gamma × value).
void distances_to_rbf(float* values, size_t count, float gamma);

// The rows that the solver has not set aside. A barrier is 0 where the row's y·α may move that way,
// and infinite elsewhere.
struct ActiveRows {
  size_t count;
  double* residual;  // -y × gradient
  const double* rise_barrier;
  const double* fall_barrier;
  const double* diagonal;
};

struct Extremes {
  size_t top_row;
  double top;     // the greatest residual of a row that may rise
  double bottom;  // the least residual of a row that may fall
};

// residual -= step × (first - second), then the extremes.
Extremes step_and_scan(const ActiveRows& rows, double step, const float* first,
                       const float* second);

// Stands in for a curvature that is not positive.
inline constexpr double kLeastCurvature = 1e-12;

// The row that gains most by falling as the top row, whose kernel row is given, rises.
size_t best_partner(const ActiveRows& rows, const Extremes& extremes, const float* kernel_row);

}  // namespace catena::tasks
