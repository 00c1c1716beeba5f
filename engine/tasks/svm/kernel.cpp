#include "engine/tasks/svm/kernel.h"

#include <algorithm>
#include <utility>

#include "engine/tasks/svm/vector_ops.h"

namespace catena::tasks {
namespace {

// A distance taken from norms and a product loses digits as γ‖x‖² grows. Past this it is summed
// from the differences, at twice the work.
constexpr double kSafeExponent = 16;

bool suits_panels(const SparseRows& rows) {
  const double cells = 1.0 * whole_panels(rows.size()) * rows.width;
  return rows.entries.size() >= kSparseDensity * cells ||
         (rows.density() >= kSparseDensity && cells < 1e6);
}

SparseRows transposed(const SparseRows& rows) {
  SparseRows columns;
  columns.width = rows.size();
  columns.entries.resize(rows.entries.size());
  columns.ends.resize(rows.width);
  for (const Entry entry : rows.entries) ++columns.ends[entry.column];
  size_t start = 0;
  for (size_t& end : columns.ends) start += std::exchange(end, start);
  for (uint32_t row = 0; row < rows.size(); ++row)
    for (const Entry entry : rows[row])
      columns.entries[columns.ends[entry.column]++] = {row, entry.value};
  return columns;
}

}  // namespace

KernelRows::KernelRows(Kernel kernel, const SparseRows& targets)
    : KernelRows(kernel, targets, suits_panels(targets)) {}

KernelRows KernelRows::by_column(Kernel kernel, const SparseRows& targets) {
  return {kernel, targets, false};
}

KernelRows::KernelRows(Kernel kernel, const SparseRows& targets, bool dense)
    : kernel_(kernel), width_(targets.width), stride_(whole_panels(targets.size())) {
  for (size_t row = 0; row < targets.size(); ++row) {
    norms_.push_back(squared_norm(targets[row]));
    largest_norm_ = std::max(largest_norm_, norms_.back());
  }
  if (!dense) {
    columns_ = transposed(targets);
    return;
  }
  rounded_norms_.assign(norms_.begin(), norms_.end());
  rounded_norms_.resize(stride_);
  panels_ = FloatPages(stride_ * width_);
  for (size_t row = 0; row < targets.size(); ++row) {
    float* first = panels_.data() + row / kPanelRows * kPanelRows * width_ + row % kPanelRows;
    for (const Entry entry : targets[row]) first[entry.column * kPanelRows] = entry.value;
  }
}

// Wide panels do not stay in the processor's cache, so each pass over them should serve many rows.
size_t KernelRows::batch() const { return panels_.data() == nullptr || width_ < 64 ? 1 : 24; }

// Fresh memory is not free, and a kernel row of few columns is quickly computed again.
size_t KernelRows::worthwhile_cache() const {
  return panels_.data() == nullptr ? SIZE_MAX : (width_ + 8) << 22;
}

void KernelRows::compute(const SparseRows& queries, std::span<const uint32_t> which,
                         std::span<float* const> out) const {
  if (panels_.data() != nullptr) {
    compute_dense(queries, which, out);
  } else {
    for (size_t i = 0; i < which.size(); ++i) compute_sparse(queries[which[i]], out[i]);
  }
  if (kernel_.type == KernelType::rbf)
    for (float* row : out) distances_to_rbf(row, stride_, kernel_.gamma);
}

void KernelRows::compute_dense(const SparseRows& queries, std::span<const uint32_t> which,
                               std::span<float* const> out) const {
  std::vector<float> dense(which.size() * width_);
  for (size_t i = 0; i < which.size(); ++i)
    for (const Entry entry : queries[which[i]]) dense[i * width_ + entry.column] = entry.value;

  const bool rbf = kernel_.type == KernelType::rbf;
  const bool by_differences = rbf && (width_ < 16 || kernel_.gamma * largest_norm_ > kSafeExponent);
  pair_with_panels(by_differences ? Pairing::squared_distance : Pairing::product, panels_.data(),
                   stride_, width_, dense.data(), out);
  if (!rbf || by_differences) return;
  for (size_t i = 0; i < which.size(); ++i)
    products_to_distances(out[i], stride_, squared_norm(queries[which[i]]), rounded_norms_.data());
}

void KernelRows::compute_sparse(Row query, float* out) const {
  std::vector<double> sums(norms_.size());
  for (const Entry entry : query)
    for (const Entry target : columns_[entry.column])
      sums[target.column] += double{entry.value} * target.value;
  if (kernel_.type == KernelType::rbf) {
    const double norm = squared_norm(query);
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = std::max(norm + norms_[i] - 2 * sums[i], 0.0);
  }
  std::fill(std::copy(sums.begin(), sums.end(), out), out + stride_, 0);
}

void KernelRows::for_each(const SparseRows& queries,
                          const std::function<void(uint32_t, const float*)>& visit) const {
  const std::vector<uint32_t> all = first_rows(queries.size());
  std::vector<float*> out(std::min<size_t>(panels_.data() == nullptr ? 1 : 96, all.size()));
  std::vector<float> values(out.size() * stride_);
  for (size_t i = 0; i < out.size(); ++i) out[i] = values.data() + i * stride_;
  for (size_t first = 0; first < all.size(); first += out.size()) {
    out.resize(std::min(out.size(), all.size() - first));
    compute(queries, std::span(all).subspan(first, out.size()), out);
    for (size_t i = 0; i < out.size(); ++i) visit(first + i, out[i]);
  }
}

Matrix gram_matrix(Kernel kernel, const SparseRows& rows) {
  Matrix gram(rows.size(), rows.size());
  KernelRows(kernel, rows).for_each(rows, [&](uint32_t row, const float* values) {
    std::copy_n(values, rows.size(), gram[row].begin());
  });
  return gram;
}

}  // namespace catena::tasks
