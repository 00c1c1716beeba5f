#include "engine/tasks/learner.h"

#include <algorithm>
#include <numeric>

#include "engine/tasks/screening.h"
#include "engine/tasks/storage/model_categories.h"
#include "engine/tasks/transfer/methods.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr size_t kLandmarksOfClass = 12;

Recipe amended(Recipe recipe, const Recipe& changes) {
  const auto take = [](auto& value, const auto& change) { value = change ? change : value; };
  take(recipe.settings.kernel, changes.settings.kernel);
  take(recipe.settings.cost, changes.settings.cost);
  take(recipe.settings.gamma, changes.settings.gamma);
  take(recipe.settings.scale, changes.settings.scale);
  take(recipe.settings.balance, changes.settings.balance);
  take(recipe.transfer, changes.transfer);
  take(recipe.divergence, changes.divergence);
  if (!changes.sources.empty()) recipe.sources = changes.sources;
  return recipe;
}

// The stored solution is a good start only in the units it was found in.
void keep_units(FeatureSpace& space, const FeatureSpace& earlier) {
  for (Feature& feature : space.features) {
    const auto found = earlier.find(feature.name);
    if (!found || earlier.features[*found].scale == 0) continue;
    feature.scale = earlier.features[*found].scale;
    feature.shift = earlier.features[*found].shift;
  }
}

void describe_rows(const Examples& examples, const FeatureSpace& space, TaskSummary& summary) {
  summary.layout = examples.layout;
  summary.classes = examples.classes;
  summary.rows = examples.size();
  summary.features = space.features.size();
  if (examples.layout.form != Form::indexed) return;
  for (const std::string& name : examples.table.names)
    summary.highest_index = std::max<uint64_t>(summary.highest_index, std::stoull(name));
}

Borrowing borrow(Transfer method, const Target& target, std::span<const Lender> lenders) {
  if (method == Transfer::whole) return transfer_whole(target, lenders);
  return target.examples.is_text() ? enrich_features(target, lenders)
                                   : blend_kernels(target, lenders);
}

}  // namespace

Learned TaskLearner::learn(const std::string& name, Examples examples, const Recipe& recipe,
                           std::span<const std::string> barred) const {
  check(recipe);
  if (examples.classes.size() < 2) throw Error("a task needs rows of two classes or more");
  count_features(examples);
  TaskSummary summary;
  summary.name = name;
  summary.recipe = recipe;
  summary.settings = choose_settings(examples, recipe.settings, effort_);
  summary.rows_when_tuned = examples.size();
  FeatureSpace space = fit_space(examples, summary.settings.scale);
  if (space.features.empty())
    throw Error("the rows of \"{}\" have no words or values to learn from; check the input", name);
  return solve(std::move(summary), std::move(examples), std::move(space), {}, barred);
}

Learned TaskLearner::add(const Task& task, Experience experience, const Examples& more,
                         const Recipe& changes) const {
  check(changes);
  Examples& examples = experience.examples;
  examples.append(more);
  if (examples.classes.size() > kMostClasses)
    throw Error("the added rows would give the task more than {} classes; check their labels",
                kMostClasses);
  count_features(examples);
  const Drift drift = examine_drift(task, examples, effort_);
  if (!drift.outdated.empty()) {
    std::vector<uint32_t> kept;
    std::ranges::set_difference(first_rows(examples.size()), drift.outdated,
                                std::back_inserter(kept));
    examples = examples.select(kept);
    experience.duals.clear();
  }

  TaskSummary summary = task.summary;
  summary.recipe = amended(summary.recipe, changes);
  const bool retune = drift.detected || summary.recipe.settings != task.summary.recipe.settings ||
                      examples.size() >= 2 * summary.rows_when_tuned;
  if (retune) {
    summary.settings = choose_settings(examples, summary.recipe.settings, effort_);
    summary.rows_when_tuned = examples.size();
  }
  FeatureSpace space = fit_space(examples, summary.settings.scale);
  if (!retune) keep_units(space, task.own->hypothesis.space);
  Learned learned = solve(summary, std::move(examples), std::move(space), experience.duals, {});
  learned.drift = drift;
  return learned;
}

void TaskLearner::check(const Recipe& recipe) const {
  const auto check_range = [](std::string_view option, std::optional<double> value) {
    if (value && !(*value >= 1e-30 && *value <= 1e12))
      throw UsageError("{} must be above 0 and at most 1e12", option);
  };
  check_range(option_name("cost"), recipe.settings.cost);
  check_range(option_name("gamma"), recipe.settings.gamma);
  check_range(option_name("divergence"), recipe.divergence);
  if (recipe.settings.gamma && recipe.settings.kernel == KernelType::linear)
    throw UsageError("the linear kernel has no {}; leave out one of them", option_name("gamma"));
  for (const std::string& source : recipe.sources) store_.require(source);
}

void TaskLearner::count_features(Examples& examples) const {
  if (!examples.is_text()) return;
  TextFeatures features;
  if (store_.model_exists())
    for (const std::string& category : categories_in(store_.model(), examples.texts))
      features.add_category(category);
  examples.table = features.count(examples.texts);
}

Learned TaskLearner::solve(TaskSummary summary, Examples examples, FeatureSpace space,
                           std::span<const Dual> start, std::span<const std::string> barred) const {
  describe_rows(examples, space, summary);
  const Settings& settings = summary.settings;
  const SparseRows rows = space.project(examples.table);
  const Target target{examples, space, rows, settings, effort_};
  const Offer offer = gather_lenders(store_, summary, examples, space, barred);
  const Transfer method = offer.lenders.empty() ? Transfer::none : summary.recipe.method();

  Guidance guidance;
  guidance.start = start;
  Borrowing borrowing;
  if (method == Transfer::selective) {
    RaisedBounds raised = transfer_selectively(target, offer.lenders, summary.recipe.threshold());
    guidance.extra_bounds = std::move(raised.extra);
    borrowing.contributions = std::move(raised.contributions);
  } else if (method != Transfer::none) {
    borrowing = borrow(method, target, offer.lenders);
  }
  // Even a task that borrows learns a hypothesis of its own, to lend. So no chains of sources form.
  Fit own = fit(examples, rows, settings, guidance, effort_);

  summary.report = borrowing.report.value_or(own.report);
  summary.competence = measure_competence(examples, settings, effort_);
  summary.mean_extra_bound =
      std::accumulate(guidance.extra_bounds.begin(), guidance.extra_bounds.end(), 0.0) /
      rows.size();
  summary.contributions = std::move(borrowing.contributions);
  std::ranges::stable_sort(summary.contributions, std::greater(), &Contribution::share);
  std::ranges::copy(offer.passed_over, std::back_inserter(summary.contributions));

  if (examples.is_text()) examples.table = {};  // counted anew whenever rows are added
  auto source = std::make_shared<const Source>(
      Source{{std::move(space), std::move(own.expansion)},
             examples.select(examples.sample(examples.is_text() ? 0 : kLandmarksOfClass)),
             ""});
  return {{std::move(summary), std::move(source), std::move(borrowing.borrowed)},
          {std::move(examples), std::move(own.duals)},
          std::nullopt};
}

Learned learn_and_store(TaskStore& store, const std::string& name, const ExampleReader& read,
                        const Recipe& recipe, Existing existing, const Effort& effort) {
  store.check_saving(name, existing);
  const TaskLearner learner(store, effort);
  if (existing != Existing::add) {
    Learned learned = learner.learn(name, read(nullptr), recipe);
    store.save(learned.task, learned.experience, existing);
    return learned;
  }
  Experience experience;
  const Task stored = store.load(name, &experience);
  Learned learned =
      learner.add(stored, std::move(experience), read(&stored.summary.layout), recipe);
  store.save(learned.task, learned.experience, existing, &stored);
  return learned;
}

}  // namespace catena::tasks
