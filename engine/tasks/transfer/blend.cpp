#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

// A candidate's kernel is (1 - source_weight) × the task's own + source_weight × that on the
// sources' outputs.
struct Candidate {
  double source_weight;
  double ridge;
};
constexpr Candidate kCandidates[] = {{0, 0.15}, {0.5, 0.15}, {0.85, 0.15},
                                     {0, 1},    {0.5, 1},    {0.85, 1}};
constexpr double kLeastSourceWeight = 0.05;
constexpr size_t kMostSamples = 1200;
constexpr double kOutputGamma = 3;  // over the number of outputs
constexpr double kFocus = 0.35;

// The centred kernel-target alignment of some rows (Cortes, Mohri and Rostamizadeh, 2012): near 1
// if the classes are the clusters that the kernel sees, and near 0 if they cut across them. The
// diagonal is left out, since it would make any few rows look aligned.
double alignment(const Matrix& gram, std::span<const uint32_t> rows,
                 std::span<const uint32_t> labels) {
  const double count = rows.size();
  std::map<uint32_t, double> class_shares;
  std::vector<double> means(rows.size()), shares(rows.size());
  double mean = 0, mean_share = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    class_shares[labels[rows[i]]] += 1 / count;
    for (const uint32_t other : rows) means[i] += other == rows[i] ? 0 : gram[rows[i]][other];
    mean += means[i] / std::max(count * (count - 1), 1.0);
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    means[i] = (means[i] + mean) / count;
    shares[i] = class_shares[labels[rows[i]]];
    mean_share += shares[i] / count;
  }
  double both = 0, kernel_square = 0, class_square = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < rows.size(); ++j) {
      const double kernel = (i == j ? mean : gram[rows[i]][rows[j]]) - means[i] - means[j] + mean;
      const double same =
          (labels[rows[i]] == labels[rows[j]] ? 1 : 0) - shares[i] - shares[j] + mean_share;
      both += kernel * same;
      kernel_square += kernel * kernel;
      class_square += same * same;
    }
  }
  return both / std::sqrt(kernel_square * class_square + 1e-20);
}

double alignment(const Source& source) {
  const auto& [space, expansion] = source.hypothesis;
  const Examples samples = source.samples.select(
      source.samples.sample(std::max<size_t>(kMostSamples / source.samples.classes.size(), 2)));
  return alignment(gram_matrix(expansion.kernel, space.project(samples.table)),
                   first_rows(samples.size()), samples.labels);
}

// The log of the prior odds against using the sources. Ten labels often agree with an unrelated
// source by chance, and the more often the more outputs there are to pick from. A source whose
// classes are clusters tends to help whatever the task. One whose classes are less so than the
// task's helps only if its rule is the task's, and the labels must then show that clearly.
double doubt(double task_alignment, double source_alignment, size_t outputs) {
  const double shortfall = std::max(std::clamp(task_alignment, 0.33, 0.6) - source_alignment, 0.0);
  return 0.5 + shortfall * (12 + 5 * std::log(outputs));
}

// Shrinks the directions in which the outputs vary among rows of one class of one source. What is
// left is what has told classes apart so far.
Matrix whitening(const Sources& sources, const Ensemble& ensemble) {
  Examples samples;
  size_t total = 0;
  for (const auto& source : sources) total += source->samples.size();
  for (const auto& source : sources) {
    const Examples& own = source->samples;
    const size_t most = own.size() * kMostSamples / total / own.classes.size();
    Examples part = own.select(own.sample(std::max<size_t>(most, 3)));
    part.classes = {};  // the same label in two tasks is not the same class
    for (size_t i = 0; i < own.classes.size(); ++i)
      part.classes.id(std::to_string(samples.classes.size() + i));
    samples.append(part);
  }

  Matrix outputs = ensemble.outputs(samples.table), across(outputs.columns, outputs.rows);
  const SparseRows rows = as_rows(outputs);
  double variance = 1e-9;
  for (const std::vector<uint32_t>& members : samples.rows_by_class()) {
    const std::vector<Spread> spreads = column_spreads(rows, members);
    for (const uint32_t row : members) {
      for (size_t k = 0; k < outputs.columns; ++k) {
        across[k][row] = outputs[row][k] -= spreads[k].mean;
        variance += across[k][row] * across[k][row] / outputs.columns;
      }
    }
  }
  Matrix scatter = product(across, outputs);
  for (double& value : scatter.values) value *= 2 / variance;
  for (size_t k = 0; k < scatter.rows; ++k) scatter[k][k] += 1;
  return inverse_square_root(scatter);
}

// Stretches the outputs that separate this task's classes. Returns the squares of the factors.
std::vector<double> focus(Matrix& mixing, const Matrix& outputs, const Examples& examples) {
  std::vector<double> squares = class_separations(product(outputs, mixing), examples);
  for (double& square : squares) square = std::pow(square + 1e-9, 2 * kFocus);
  const double mean = std::accumulate(squares.begin(), squares.end(), 0.0) / squares.size();
  for (size_t row = 0; row < mixing.rows; ++row)
    for (size_t k = 0; k < mixing.columns; ++k) mixing[row][k] *= std::sqrt(squares[k] / mean);
  return squares;
}

// The candidates, fitted to splits among the same rows. Those share one factorisation.
class Candidates {
 public:
  Candidates(const Target& target, std::span<const ClassSplit> splits, const Matrix& own_gram,
             const Matrix& source_gram, double source_alignment, size_t outputs)
      : rows_(SplitRows(splits[0], target.examples.labels).rows),
        signs_(splits.size(), rows_.size()),
        doubt_(
            doubt(alignment(own_gram, rows_, target.examples.labels), source_alignment, outputs)) {
    const std::vector<uint32_t>& labels = target.examples.labels;
    const size_t count = rows_.size();
    std::map<uint32_t, double> class_sizes;
    for (size_t i = 0; i < count; ++i) {
      own_size_ += own_gram[rows_[i]][rows_[i]] / count;
      ++class_sizes[labels[rows_[i]]];
      for (size_t k = 0; k < splits.size(); ++k) signs_[k][i] = splits[k].sign(labels[rows_[i]]);
    }
    Matrix system(count, count);
    for (const auto [source_weight, ridge] : kCandidates) {
      for (size_t i = 0; i < count; ++i) {
        const auto own_row = own_gram[rows_[i]], source_row = source_gram[rows_[i]];
        for (size_t j = 0; j < count; ++j)  // the constant gives the bias
          system[i][j] = 1 + (1 - source_weight) * own_row[rows_[j]] / own_size_ +
                         source_weight * source_row[rows_[j]];
        const double commonness = class_sizes[labels[rows_[i]]] * class_sizes.size() / count;
        system[i][i] += target.settings.balance ? ridge * commonness : ridge;
      }
      log_determinants_.push_back(solve_in_place(system, weights_.emplace_back(signs_)));
    }
  }

  // Adds their average in one split to two machines. Returns its weight on the sources.
  double average(size_t split, Machine& own, Machine& over_sources) const {
    for (const uint32_t row : rows_) own.terms.push_back({row, 0});
    over_sources.terms = own.terms;
    const std::vector<double> posterior = posteriors(split);
    double mean_weight = 0;
    for (size_t c = 0; c < posterior.size(); ++c) {
      const double source_weight = kCandidates[c].source_weight;
      mean_weight += posterior[c] * source_weight;
      for (size_t i = 0; i < rows_.size(); ++i) {
        const double weight = posterior[c] * weights_[c][split][i];
        own.terms[i].weight += weight * (1 - source_weight) / own_size_;
        over_sources.terms[i].weight += weight * source_weight;
        own.bias += weight;
      }
    }
    return mean_weight;
  }

 private:
  // From the prior, and the likelihood of the labels under a Gaussian process at its best overall
  // scale.
  std::vector<double> posteriors(size_t split) const {
    std::vector<double> all(weights_.size());
    const auto signs = signs_[split];
    for (size_t c = 0; c < all.size(); ++c) {
      const double misfit =
          std::inner_product(signs.begin(), signs.end(), weights_[c][split].begin(), 0.0);
      all[c] = -(rows_.size() * std::log(misfit) + log_determinants_[c]) / 2;
      if (kCandidates[c].source_weight > 0) all[c] -= doubt_;
    }
    const double best = std::ranges::max(all);
    for (double& posterior : all) posterior = std::exp(posterior - best);
    const double total = std::accumulate(all.begin(), all.end(), 0.0);
    for (double& posterior : all) posterior /= total;
    return all;
  }

  std::vector<uint32_t> rows_;
  Matrix signs_;  // a row for each split
  double doubt_;
  double own_size_ = 1e-30;      // 1 for the RBF kernel
  std::vector<Matrix> weights_;  // for each candidate, shaped as `signs_`
  std::vector<double> log_determinants_;
};

}  // namespace

Borrowing blend_kernels(const Target& target, SourcePool& pool) {
  Borrowed borrowed;
  borrowed.sources = pool.sources;
  if (pool.alignments.empty()) {
    pool.whitening = whitening(pool.sources, pool.ensemble);
    for (const auto& source : pool.sources) pool.alignments.push_back(alignment(*source));
  }
  const Matrix outputs = pool.ensemble.outputs(target.examples);
  borrowed.mixing = pool.whitening;
  std::vector<double> weights =
      sum_by_source(pool.sources, focus(borrowed.mixing, outputs, target.examples));
  const double source_alignment =
      std::inner_product(weights.begin(), weights.end(), pool.alignments.begin(), 0.0) /
      std::accumulate(weights.begin(), weights.end(), 0.0);
  const SparseRows mixed = as_rows(product(outputs, borrowed.mixing));
  const Kernel kernel{KernelType::rbf, kOutputGamma / outputs.columns};

  const Matrix own_gram = gram_matrix(target.settings.kernel, target.rows);
  const Matrix source_gram = gram_matrix(kernel, mixed);
  std::vector<Machine> own, over_sources;
  double source_weight = 0;
  const std::vector<ClassSplit> splits = plan_splits(target.examples);
  const size_t together = splits[0].negative == kRest ? splits.size() : 1;
  for (size_t first = 0; first < splits.size(); first += together) {
    const Candidates candidates(target, std::span(splits).subspan(first, together), own_gram,
                                source_gram, source_alignment, outputs.columns);
    for (size_t k = 0; k < together; ++k) {
      own.push_back({splits[first + k], {}, 0});
      over_sources.push_back(own.back());
      source_weight += candidates.average(k, own.back(), over_sources.back());
    }
  }

  if (source_weight < kLeastSourceWeight * own.size()) return {};
  borrowed.direct = {target.space, make_expansion(target.settings.kernel, target.rows, own)};
  borrowed.over_sources = make_expansion(kernel, mixed, over_sources);
  return {std::move(borrowed), std::move(weights), std::nullopt};
}

}  // namespace catena::tasks
