#include "engine/tasks/drift.h"

#include <algorithm>
#include <cmath>

#include "engine/tasks/classifier.h"

namespace catena::tasks {
namespace {

constexpr double kDeviations = 3;
constexpr double kLeastRise = 0.05;
constexpr size_t kCheckedRows = 500;

struct Comparison {
  double error = 0;
  double expected = 0;
  bool worse = false;
};

// Class by class, so that a mere change in the classes' shares is no drift.
Comparison compare(const Confusion& before, const Confusion& now) {
  double rows = 0, errors = 0, expected = 0, variance = 0;
  for (size_t label = 0; label < before.classes().size(); ++label) {
    const double n = before.rows_of(label), m = now.rows_of(label);
    if (n == 0) continue;
    const double old_errors = n - before.count(label, label),
                 new_errors = m - now.count(label, label);
    const double pooled = (old_errors + new_errors + 1) / (n + m + 2);
    rows += m;
    errors += new_errors;
    expected += m * old_errors / n;
    variance += m * (1 + m / n) * pooled * (1 - pooled);
  }
  if (rows == 0) return {};
  // The normal approximation is too strict when errors are few, so one more is allowed.
  const double allowed = std::max(kDeviations * std::sqrt(variance) + 1, kLeastRise * rows);
  return {errors / rows, expected / rows, errors > expected + allowed};
}

// Of three choices, the one that predicts the added rows best: keep every earlier row, keep those
// that agree with the added ones, or keep none. The earlier choice wins unless clearly worse.
std::vector<uint32_t> rows_to_keep(const Examples& all, std::span<const uint32_t> earlier,
                                   std::span<const uint32_t> added, const Settings& settings,
                                   const SolverOptions& solver) {
  const Examples recent = all.select(added);
  const auto recent_rows = recent.rows_by_class();
  const std::vector<uint32_t> labels =
      classify(fit_without_transfer(recent, settings, solver), all.table, all.classes.size());
  // The added rows say nothing against a class they lack.
  std::vector<uint32_t> agreeing, unmentioned;
  for (const uint32_t row : earlier) {
    const bool mentioned = !recent_rows[all.labels[row]].empty();
    if (!mentioned) unmentioned.push_back(row);
    if (!mentioned || labels[row] == all.labels[row]) agreeing.push_back(row);
  }

  // `agreeing` has seen the labels it would be tested on, so the other two settle whether to
  // set any aside.
  const auto accuracy = [&](std::span<const uint32_t> kept) {
    return cross_validate(all, added, kept, settings, solver).balanced_accuracy();
  };
  const double with_all = accuracy(earlier), with_none = accuracy(unmentioned);
  const double noise = std::sqrt(with_all * (1 - with_all) / added.size());
  if (with_none <= with_all + noise) return {earlier.begin(), earlier.end()};
  return accuracy(agreeing) >= with_none ? agreeing : unmentioned;
}

}  // namespace

Drift examine_drift(const Task& stored, const Examples& all, const SolverOptions& solver) {
  const TaskSummary& summary = stored.summary;
  const std::vector<uint32_t> rows = first_rows(all.size());
  const auto earlier = std::span(rows).first(summary.rows),
             added = std::span(rows).subspan(summary.rows);
  std::vector<uint32_t> checked;
  for (size_t i = 0, count = std::min(kCheckedRows, earlier.size()); i < count; ++i)
    checked.push_back(i * earlier.size() / count);

  // The training error is too low an estimate, but a cheap one. Cross-validation is needed only if
  // the added rows do worse than that.
  const Classifier classifier(stored);
  const Confusion now = classifier.score(all.select(added));
  Comparison comparison = compare(classifier.score(all.select(checked)), now);
  if (comparison.worse)
    comparison = compare(cross_validate(all, earlier, {}, summary.settings, solver), now);

  Drift drift{comparison.worse, comparison.error, comparison.expected, {}};
  if (drift.detected)
    std::ranges::set_difference(earlier,
                                rows_to_keep(all, earlier, added, summary.settings, solver),
                                std::back_inserter(drift.outdated));
  return drift;
}

}  // namespace catena::tasks
