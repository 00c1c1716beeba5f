#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/tasks/svm/float_pages.h"
#include "engine/tasks/svm/matrix.h"
#include "engine/tasks/svm/sparse_rows.h"

namespace catena::tasks {

enum class KernelType { linear, rbf };

struct Kernel {
  KernelType type = KernelType::linear;
  double gamma = 0;
};

// Below this share of nonzero values, going by the nonzeros beats dense arithmetic.
inline constexpr double kSparseDensity = 0.08;

// Computes the kernel between any row and each of a fixed set of target rows.
class KernelRows {
 public:
  // Keeps its own copy of the targets.
  KernelRows(Kernel kernel, const SparseRows& targets);
  // The same, but always at a cost in proportion to a query's nonzeros.
  static KernelRows by_column(Kernel kernel, const SparseRows& targets);

  // The floats that a kernel row takes: one for each target, and padding.
  size_t stride() const { return stride_; }
  // How many rows it pays to ask for at once.
  size_t batch() const;
  // How many bytes of kernel rows it pays to keep.
  size_t worthwhile_cache() const;

  // Writes the kernel row of queries[which[i]] to out[i]. The queries are as wide as the targets.
  void compute(const SparseRows& queries, std::span<const uint32_t> which,
               std::span<float* const> out) const;
  // Calls visit(query, its kernel row) for every query, in order.
  void for_each(const SparseRows& queries,
                const std::function<void(uint32_t, const float*)>& visit) const;

 private:
  KernelRows(Kernel kernel, const SparseRows& targets, bool dense);
  void compute_dense(const SparseRows& queries, std::span<const uint32_t> which,
                     std::span<float* const> out) const;
  void compute_sparse(Row query, float* out) const;

  Kernel kernel_;
  size_t width_;
  size_t stride_;
  std::vector<double> norms_;  // squared, as are the next two
  std::vector<float> rounded_norms_;
  double largest_norm_ = 0;
  FloatPages panels_;   // the targets, if dense
  SparseRows columns_;  // otherwise their transpose
};

// The kernel between every two rows.
Matrix gram_matrix(Kernel kernel, const SparseRows& rows);

}  // namespace catena::tasks
