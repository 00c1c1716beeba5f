#include "engine/tasks/hypothesis/validation.h"

#include <algorithm>
#include <cmath>

namespace catena::tasks {
namespace {

constexpr size_t kFolds = 4;
constexpr size_t kSampleRows = 600;
constexpr size_t kLeastSampleOfClass = 8;

}  // namespace

std::vector<uint32_t> classify(const Hypothesis& hypothesis, const Table& table, size_t classes) {
  const Matrix outputs = Evaluator(hypothesis.expansion).outputs(hypothesis.space.project(table));
  std::vector<uint32_t> labels(outputs.rows);
  for (size_t row = 0; row < outputs.rows; ++row)
    labels[row] = winning_class(hypothesis.expansion.machines, outputs[row], classes);
  return labels;
}

Hypothesis fit_without_transfer(const Examples& examples, const Settings& settings,
                                const SolverOptions& solver) {
  FeatureSpace space = fit_space(examples, settings.scale);
  Expansion expansion =
      fit(examples, space.project(examples.table), settings, {}, solver).expansion;
  return {std::move(space), std::move(expansion)};
}

std::vector<Fold> make_folds(const Examples& examples, std::span<const uint32_t> tested,
                             std::span<const uint32_t> always) {
  std::vector<Fold> folds;
  for (size_t number = 0; number < kFolds; ++number) {
    Fold fold{{always.begin(), always.end()}, {}};
    std::vector<size_t> seen(examples.classes.size());
    for (const uint32_t row : tested)
      (seen[examples.labels[row]]++ % kFolds == number ? fold.held : fold.learned).push_back(row);
    if (!fold.held.empty() && !fold.learned.empty()) folds.push_back(std::move(fold));
  }
  return folds;
}

Confusion cross_validate(const Examples& examples, std::span<const uint32_t> tested,
                         std::span<const uint32_t> always, const Settings& settings,
                         const SolverOptions& solver) {
  SolverOptions rough = solver;
  rough.tolerance = kValidationTolerance;
  Confusion confusion(examples.classes);
  for (const auto& [learned, held] : make_folds(examples, tested, always)) {
    const Hypothesis hypothesis = fit_without_transfer(examples.select(learned), settings, rough);
    const auto labels = classify(hypothesis, examples.select(held).table, examples.classes.size());
    for (size_t i = 0; i < held.size(); ++i)
      confusion.add(examples.classes[examples.labels[held[i]]], labels[i]);
  }
  return confusion;
}

Examples validation_sample(const Examples& examples) {
  return examples.select(
      examples.sample(std::max(kSampleRows / examples.classes.size(), kLeastSampleOfClass)));
}

AccuracyEstimate estimate_accuracy(const Examples& examples, const Settings& settings,
                                   const SolverOptions& solver) {
  const Examples sample = validation_sample(examples);
  Settings balanced = settings;
  balanced.balance = true;
  const Confusion confusion =
      cross_validate(sample, first_rows(sample.size()), {}, balanced, solver);

  // A share p of n rows has the variance p(1 - p)/n; `spread` sums the 1/n of the mean over
  // classes.
  const double classes = sample.classes.size();
  double spread = 0;
  for (size_t label = 0; label < classes; ++label)
    spread += 1 / (classes * classes * std::max<double>(confusion.rows_of(label), 1));
  const auto error_at = [&](double p) { return std::sqrt(p * (1 - p) * spread); };
  const double accuracy = confusion.balanced_accuracy(), chance = 1 / classes;
  return {accuracy, error_at(accuracy), accuracy > chance + 3 * error_at(chance) + 0.02};
}

}  // namespace catena::tasks
