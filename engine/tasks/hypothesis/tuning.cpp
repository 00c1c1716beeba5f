#include "engine/tasks/hypothesis/tuning.h"

#include <algorithm>
#include <cmath>

#include "engine/tasks/hypothesis/text_features.h"
#include "engine/tasks/hypothesis/validation.h"

namespace catena::tasks {
namespace {

constexpr size_t kLeastRowsToTune = 40;

std::vector<double> variances(const SparseRows& rows) {
  std::vector<double> all;
  for (const Spread& spread : column_spreads(rows, first_rows(rows.size())))
    if (spread.variance > 0) all.push_back(spread.variance);
  return all;
}

// Whether the columns' spreads differ too much for one unit. Columns that share a unit, as pixels
// do, should not be standardised.
bool has_mixed_units(const SparseRows& rows) {
  std::vector<double> all = variances(rows);
  if (all.empty()) return false;
  std::ranges::sort(all);
  const double low = all.size() < 100 ? all.front() : all[all.size() / 2];
  return all.back() > 25 * low;
}

// One over the mean squared distance from the centre.
double natural_gamma(const Examples& examples, bool scale) {
  double total = 0;
  for (const double variance : variances(fit_space(examples, scale).project(examples.table)))
    total += variance;
  return total > 1e-30 ? 1 / total : 1;
}

// A few short texts are always separable by their n-grams, and do better with a wider margin.
double linear_cost(const Examples& examples) {
  constexpr size_t kFewRowsOfClass = 40;
  const auto is_ngram = [](const std::string& name) { return name.starts_with(kNgramPrefix); };
  const bool few =
      examples.is_text() && examples.size() <= kFewRowsOfClass * examples.classes.size();
  return few && std::ranges::any_of(examples.table.names, is_ngram) ? 0.3 : 1;
}

// Moves one setting at a time, for as long as that clearly helps.
class Search {
 public:
  Search(const Examples& sample, const Settings& start, const SolverOptions& solver)
      : sample_(sample),
        solver_(solver),
        best_(start),
        estimate_(estimate_accuracy(sample, start, solver)) {}

  const Settings& best() const { return best_; }

  bool attempt(const Settings& settings) {
    if (estimate_.accuracy == 1) return false;
    const AccuracyEstimate estimate = estimate_accuracy(sample_, settings, solver_);
    if (estimate.accuracy <= estimate_.accuracy + estimate_.error / 2) return false;
    best_ = settings;
    estimate_ = estimate;
    return true;
  }

  // Tries the setting at each of these multiples of its present value.
  template <class Setting>
  void vary(Setting setting, std::initializer_list<double> factors) {
    const Settings start = best_;
    for (const double factor : factors) {
      Settings settings = start;
      setting(settings) *= factor;
      attempt(settings);
    }
  }

 private:
  const Examples& sample_;
  const SolverOptions& solver_;
  Settings best_;
  AccuracyEstimate estimate_;
};

}  // namespace

Settings choose_settings(const Examples& examples, const GivenSettings& given,
                         const SolverOptions& solver) {
  const Examples sample = validation_sample(examples);
  const SparseRows& rows = examples.table.rows;
  const bool sparse = examples.is_text() || (rows.width > 1000 && rows.density() < kSparseDensity);
  const bool may_scale = !examples.is_text() && !given.cost && !given.gamma && !given.scale;

  Settings settings;
  settings.kernel.type =
      given.kernel.value_or(sparse && !given.gamma ? KernelType::linear : KernelType::rbf);
  const bool rbf = settings.kernel.type == KernelType::rbf;
  settings.cost = given.cost.value_or(rbf ? 4 : linear_cost(examples));
  settings.balance = given.balance.value_or(!given.cost);
  settings.scale =
      !examples.is_text() &&
      given.scale.value_or(!examples.layout.texts.empty() ||
                           (may_scale && !sparse && (!rbf || has_mixed_units(sample.table.rows))));
  const auto set_gamma = [&](Settings& each) {
    if (rbf) each.kernel.gamma = given.gamma ? *given.gamma : natural_gamma(sample, each.scale);
  };
  set_gamma(settings);
  const bool all_given = given.cost && (given.gamma || !rbf);
  if (all_given || examples.is_text() || sample.size() < kLeastRowsToTune) return settings;

  Search search(sample, settings, solver);
  if (may_scale && rbf) {
    settings.scale = !settings.scale;
    set_gamma(settings);
    search.attempt(settings);
  }
  if (rbf && !given.gamma)
    search.vary([](Settings& each) -> double& { return each.kernel.gamma; },
                {0.25, 4, 16, 1.0 / 16});
  if (!given.cost)
    search.vary([](Settings& each) -> double& { return each.cost; }, {0.125, rbf ? 8 : 1.0 / 64});
  return search.best();
}

}  // namespace catena::tasks
