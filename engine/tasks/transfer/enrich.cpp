#include <algorithm>
#include <cmath>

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

}  // namespace

Borrowing enrich_features(const Target& target, const SourcePool& pool) {
  Borrowed borrowed;
  borrowed.sources = pool.sources;
  borrowed.direct.space = reweighted(target.space, borrowed.sources);
  const SparseRows words = borrowed.direct.space.project(target.examples.table);
  const SparseRows outputs = as_rows(pool.ensemble.outputs(target.examples));
  const double weight = kOutputWeight / outputs.width;

  SparseRows rows;
  rows.width = words.width + outputs.width;
  for (size_t row = 0; row < words.size(); ++row) {
    for (const auto [column, value] : outputs[row])
      rows.entries.push_back({words.width + column, static_cast<float>(value * std::sqrt(weight))});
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
      over_sources.back().terms.push_back({vector.row, signed_alpha * weight});
    }
  }
  borrowed.direct.expansion = make_expansion({}, words, own);
  borrowed.over_sources = make_expansion({}, outputs, over_sources);

  std::vector<double> sizes(outputs.width);
  for (const Entry entry : borrowed.over_sources.basis.entries)
    sizes[entry.column] += std::abs(entry.value);
  return {std::move(borrowed), sum_by_source(pool.sources, sizes), joint.report};
}

}  // namespace catena::tasks
