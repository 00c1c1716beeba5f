#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

constexpr double kOutputWeight = 0.5;  // of the mean product of two rows' outputs, in the kernel
constexpr double kLeastUse = 0.25;

// The square of each feature's weights in a linear hypothesis; 1 on average where it is not 0.
std::vector<double> squared_weights(const Hypothesis& hypothesis) {
  const SparseRows& basis = hypothesis.expansion.basis;
  std::vector<double> squares(basis.width);
  if (hypothesis.expansion.kernel.type != KernelType::linear) return squares;
  const double total = squared_norm(basis.entries);
  for (const Entry entry : basis.entries) squares[entry.column] += entry.value * entry.value;
  const auto used = std::ranges::count_if(squares, [](double square) { return square > 0; });
  for (double& square : squares) square = square > 0 ? square * used / total : 0;
  return squares;
}

// Rescales each feature by its document frequency over the sources' texts as well as the task's,
// and by the size of the weights that the sources give it.
FeatureSpace reweighted(const FeatureSpace& own, const Sources& sources) {
  std::vector<double> holders(own.features.size()), uses(own.features.size());
  double rows = 0, most_rows = 0;
  for (const auto& source : sources) {
    const FeatureSpace& other = source->hypothesis.space;
    const std::vector<double> squares = squared_weights(source->hypothesis);
    rows += other.rows;
    most_rows = std::max<double>(most_rows, other.rows);
    for (size_t i = 0; i < holders.size(); ++i) {
      if (const auto found = other.find(own.features[i].name)) {
        holders[i] += other.features[*found].rows;
        uses[i] += squares[*found] / sources.size();
      }
    }
  }
  FeatureSpace space = own;
  for (size_t i = 0; i < holders.size(); ++i) {
    Feature& feature = space.features[i];
    // Sources often share their texts, so together they count as the largest of them.
    const double pooled =
        rarity(feature.rows + holders[i] * most_rows / rows, own.rows + most_rows);
    feature.scale *=
        pooled / rarity(feature.rows, own.rows) * std::sqrt(std::sqrt(uses[i]) + kLeastUse);
  }
  balance_ngrams(space.features);
  return space;
}

// The log likelihood of the labels under a Gaussian process on these rows, at its best overall
// scale, as a mean over the machines.
double log_evidence(const SparseRows& rows, const Examples& examples) {
  constexpr double kRidge = 0.15;
  Matrix system = gram_matrix({}, rows);
  for (double& value : system.values) ++value;  // the constant gives the bias
  for (size_t row = 0; row < rows.size(); ++row) system[row][row] += kRidge;

  const std::vector<ClassSplit> splits = plan_splits(examples);
  Matrix signs(splits.size(), rows.size());
  for (size_t k = 0; k < splits.size(); ++k)
    for (size_t row = 0; row < rows.size(); ++row)
      signs[k][row] = splits[k].sign(examples.labels[row]);
  Matrix weights = signs;
  double sum = solve_in_place(system, weights);
  for (size_t k = 0; k < splits.size(); ++k)
    sum += std::log(std::inner_product(signs[k].begin(), signs[k].end(), weights[k].begin(), 0.0)) *
           rows.size() / splits.size();
  return -sum / 2;
}

// The factor for each of the sources' outputs, as a feature. With few rows, an output that has
// nothing to do with the task would outweigh the words, so one counts only as far as it separates
// the classes better than by chance.
std::vector<double> output_scales(const Matrix& outputs, const Examples& examples) {
  // By chance a separation has the mean `chance`, and a standard deviation of about 1.4 `spread`.
  const double chance = (examples.classes.size() - 1.0) / std::max(examples.size() - 1.0, 1.0);
  const double spread = chance / std::sqrt(examples.classes.size() - 1.0);
  const double least = std::min(chance + 3 * spread, 0.6),
               full = std::min(chance + 5 * spread, 0.85);
  std::vector<double> scales = class_separations(outputs, examples);
  for (double& scale : scales) {
    const double share = std::clamp((scale - least) / (full - least), 0.0, 1.0);
    scale = std::sqrt(share * kOutputWeight / outputs.columns);
  }
  return scales;
}

}  // namespace

Borrowing enrich_features(const Target& target, const SourcePool& pool) {
  Borrowed borrowed;
  borrowed.sources = pool.sources;
  borrowed.direct.space = reweighted(target.space, borrowed.sources);
  SparseRows words = borrowed.direct.space.project(target.examples.table);
  // Sources that rest on other words than the task does would hide the task's.
  if (log_evidence(words, target.examples) < log_evidence(target.rows, target.examples)) {
    borrowed.direct.space = target.space;
    words = target.rows;
  }
  Matrix scaled = pool.ensemble.outputs(target.examples);
  const std::vector<double> scales = output_scales(scaled, target.examples);
  for (size_t i = 0; i < scaled.values.size(); ++i) scaled.values[i] *= scales[i % scales.size()];
  const SparseRows outputs = as_rows(scaled);

  SparseRows rows;
  rows.width = words.width + outputs.width;
  for (size_t row = 0; row < words.size(); ++row) {
    for (const auto [column, value] : outputs[row])
      rows.entries.push_back({words.width + column, value});
    rows.add(words[row]);
  }
  const Fit joint = fit(target.examples, rows, target.settings, {}, target.solver);

  // The kernel is a sum of two, and so is each machine.
  std::vector<Machine> own, over_sources;
  for (size_t i = 0; i < joint.duals.size(); ++i) {
    const ClassSplit split = joint.duals[i].split;
    own.push_back({split, {}, joint.expansion.machines[i].bias});
    over_sources.push_back({split, {}, 0});
    for (const SupportVector& vector : joint.duals[i].vectors) {
      const double signed_alpha = split.sign(target.examples.labels[vector.row]) * vector.alpha;
      own.back().terms.push_back({vector.row, signed_alpha});
      over_sources.back().terms.push_back({vector.row, signed_alpha});
    }
  }
  borrowed.direct.expansion = make_expansion({}, words, own);
  borrowed.over_sources = make_expansion({}, outputs, over_sources);

  std::vector<double> sizes(outputs.width, 1e-12);  // equal shares if no output counts
  for (Entry& entry : borrowed.over_sources.basis.entries) {
    entry.value *= scales[entry.column];  // so that the weight applies to the output as it comes
    sizes[entry.column] += std::abs(entry.value);
  }
  return {std::move(borrowed), sum_by_source(pool.sources, sizes), joint.report};
}

}  // namespace catena::tasks
