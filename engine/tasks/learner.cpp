#include "engine/tasks/learner.h"

#include <algorithm>
#include <numeric>

#include "engine/tasks/calibrate.h"
#include "engine/tasks/screening.h"
#include "engine/tasks/storage/model_categories.h"
#include "engine/tasks/transfer/methods.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {
namespace {

constexpr size_t kSamplesOfClass = 12;

TaskOptions amended(TaskOptions options, const TaskOptions& changes) {
  const auto take = [](auto& value, const auto& change) { value = change ? change : value; };
  take(options.settings.kernel, changes.settings.kernel);
  take(options.settings.cost, changes.settings.cost);
  take(options.settings.gamma, changes.settings.gamma);
  take(options.settings.scale, changes.settings.scale);
  take(options.settings.balance, changes.settings.balance);
  take(options.transfer, changes.transfer);
  take(options.divergence, changes.divergence);
  if (!changes.sources.empty()) options.sources = changes.sources;
  return options;
}

// Gives the features the scales and shifts that they had in `earlier`. The stored solution is a
// good starting point only if the rows keep their coordinates.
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

std::vector<Contribution> contributions(std::span<const SourceTask> tasks,
                                        const Borrowing& borrowing) {
  const double total = std::accumulate(borrowing.weights.begin(), borrowing.weights.end(), 0.0);
  std::vector<Contribution> all;
  all.reserve(tasks.size());
  for (size_t i = 0; i < tasks.size(); ++i)
    all.push_back({tasks[i].name,
                   borrowing.borrowed ? "" : "the rows are explained better without it",
                   total > 0 ? borrowing.weights[i] / total : 0});
  return all;
}

// `outdated` are places among the rows in use, in order. The last batch displaces them.
void set_aside(TrainingSet& training_set, std::span<const uint32_t> outdated) {
  if (training_set.examples.is_text()) training_set.examples.table = {};
  std::vector<RowOrigin> origins = training_set.origins;
  for (uint32_t place = 0, batch = training_set.last_batch(); RowOrigin& origin : origins)
    if (origin.set_aside_by == 0 && std::ranges::binary_search(outdated, place++))
      origin.set_aside_by = batch;
  training_set = TrainingSet::divide(training_set.all_rows(), std::move(origins));
}

}  // namespace

Learned TaskLearner::learn(const std::string& name, Examples examples, const TaskOptions& options,
                           std::span<const std::string> excluded) const {
  check(options);
  if (examples.classes.size() < 2) throw Error("a task needs rows of two classes or more");
  std::vector<RowOrigin> origins(examples.size());
  auto learned =
      relearn(name, {std::move(examples), {}, {}, std::move(origins)}, options, excluded);
  if (!learned)
    throw Error("the rows of \"{}\" have no words or values to learn from; check the input", name);
  return std::move(*learned);
}

std::optional<Learned> TaskLearner::relearn(const std::string& name, TrainingSet training_set,
                                            const TaskOptions& options,
                                            std::span<const std::string> excluded) const {
  Examples& examples = training_set.examples;
  training_set.duals.clear();
  count_features(examples);
  if (examples.classes.size() < 2 || examples.table.rows.entries.empty()) return std::nullopt;
  TaskSummary summary;
  summary.name = name;
  summary.options = options;
  summary.settings = choose_settings(examples, options.settings, solver_);
  summary.rows_when_tuned = examples.size();
  FeatureSpace space = fit_space(examples, summary.settings.scale);
  return solve(std::move(summary), std::move(training_set), std::move(space), excluded);
}

Learned TaskLearner::add(const Task& task, TrainingSet training_set, const Examples& more,
                         const TaskOptions& changes) const {
  check(changes);
  Examples& examples = training_set.examples;
  examples.append(more);
  std::vector<RowOrigin>& origins = training_set.origins;
  origins.resize(origins.size() + more.size(), {training_set.last_batch() + 1});
  if (examples.classes.size() > kMostClasses)
    throw Error("the added rows would give the task more than {} classes; check their labels",
                kMostClasses);
  count_features(examples);
  const Drift drift = examine_drift(task, examples, solver_);
  if (!drift.outdated.empty()) {
    set_aside(training_set, drift.outdated);
    count_features(examples);
  }

  TaskSummary summary = task.summary;
  summary.options = amended(summary.options, changes);
  const bool retune = drift.detected || summary.options.settings != task.summary.options.settings ||
                      examples.size() >= 2 * summary.rows_when_tuned;
  if (retune) {
    summary.settings = choose_settings(examples, summary.options.settings, solver_);
    summary.rows_when_tuned = examples.size();
  }
  FeatureSpace space = fit_space(examples, summary.settings.scale);
  if (!retune) keep_units(space, task.own->hypothesis.space);
  Learned learned = solve(summary, std::move(training_set), std::move(space), {});
  learned.drift = drift;
  return learned;
}

void TaskLearner::check(const TaskOptions& options) const {
  const auto check_range = [](std::string_view option, std::optional<double> value) {
    if (value && !(*value >= 1e-30 && *value <= 1e12))
      throw UsageError("{} must be above 0 and at most 1e12", option);
  };
  check_range(option_name("cost"), options.settings.cost);
  check_range(option_name("gamma"), options.settings.gamma);
  check_range(option_name("divergence"), options.divergence);
  if (options.settings.gamma && options.settings.kernel == KernelType::linear)
    throw UsageError("the linear kernel has no {}; leave out one of them", option_name("gamma"));
  for (const std::string& source : options.sources) store_.require(source);
}

void TaskLearner::count_features(Examples& examples) const {
  if (!examples.is_text()) return;
  TextFeatures features;
  if (store_.model_exists())
    for (const std::string& category : categories_in(store_.model(), examples.texts))
      features.add_category(category);
  features.add_ngrams_if_short(examples.texts);
  examples.table = features.count(examples.texts);
}

Learned TaskLearner::solve(TaskSummary summary, TrainingSet training_set, FeatureSpace space,
                           std::span<const std::string> excluded) const {
  Examples& examples = training_set.examples;
  describe_rows(examples, space, summary);
  summary.rows_set_aside = training_set.set_aside.size();
  summary.last_batch = training_set.last_batch();
  const Settings& settings = summary.settings;
  const SparseRows rows = space.project(examples.table);
  const Target target{examples, space, rows, settings, solver_};
  const Screening screened = screen_sources(store_, summary, examples, space, excluded);
  const Transfer method = screened.accepted.empty() ? Transfer::none : summary.options.method();

  FitHints hints;
  hints.start = training_set.duals;
  Borrowing borrowing;
  std::optional<SourcePool> pool;
  if (method == Transfer::selective) {
    RaisedBounds raised =
        transfer_selectively(target, screened.accepted, summary.options.threshold());
    hints.extra_bounds = std::move(raised.extra);
    summary.contributions = std::move(raised.contributions);
  } else if (method != Transfer::none) {
    borrowing = borrow(method, target, pool.emplace(sources_of(screened.accepted)));
    summary.contributions = contributions(screened.accepted, borrowing);
  } else {
    summary.contributions.clear();
  }
  // A task that borrows also learns a hypothesis from its own rows alone. Later tasks use that one
  // as their source, so a source never depends on another.
  Fit own = fit(examples, rows, settings, hints, solver_);

  summary.report = borrowing.report.value_or(own.report);
  summary.estimate = estimate_accuracy(examples, settings, solver_);
  summary.mean_extra_bound =
      std::accumulate(hints.extra_bounds.begin(), hints.extra_bounds.end(), 0.0) / rows.size();
  std::ranges::stable_sort(summary.contributions, std::greater(), &Contribution::share);
  std::ranges::copy(screened.passed_over, std::back_inserter(summary.contributions));

  if (examples.is_text()) examples.table = {};  // counted anew whenever rows are added
  auto source = std::make_shared<const Source>(
      Source{{std::move(space), std::move(own.expansion)},
             examples.select(examples.sample(examples.is_text() ? 0 : kSamplesOfClass)),
             ""});
  training_set.duals = std::move(own.duals);
  Task task{std::move(summary), std::move(source), std::move(borrowing.borrowed)};
  task.summary.from_0_1_0 = false;
  if (probabilities_)
    task.summary.calibration = calibrate(task, examples, solver_, pool ? &*pool : nullptr);
  return {std::move(task), std::move(training_set), std::nullopt};
}

Learned learn_and_store(TaskStore& store, const std::string& name, const ExampleReader& read,
                        const TaskOptions& options, Existing existing,
                        const SolverOptions& solver) {
  store.check_saving(name, existing);
  const TaskLearner learner(store, solver);
  if (existing != Existing::add) {
    Learned learned = learner.learn(name, read(nullptr), options);
    store.save(learned.task, learned.training_set, existing);
    return learned;
  }
  TrainingSet training_set;
  const Task stored = store.load(name, &training_set);
  Learned learned =
      learner.add(stored, std::move(training_set), read(&stored.summary.layout), options);
  store.save(learned.task, learned.training_set, existing, &stored);
  return learned;
}

Learned restore_rows(TaskStore& store, const std::string& name, std::optional<uint32_t> undone,
                     const SolverOptions& solver) {
  TrainingSet training_set;
  const Task stored = store.load(name, &training_set);
  if (undone && (*undone == 0 || *undone > training_set.last_batch()))
    throw UsageError("the task \"{}\" has no batch {}; its last is {}", name, *undone,
                     training_set.last_batch());
  std::vector<RowOrigin> origins = training_set.origins;
  for (RowOrigin& origin : origins) {
    if (!undone || origin.set_aside_by == undone) origin.set_aside_by = 0;
    if (origin.batch == undone) origin.set_aside_by = origin.batch;
  }
  training_set = TrainingSet::divide(training_set.all_rows(), std::move(origins));
  if (training_set.examples.classes.size() > kMostClasses)
    throw Error("the restored rows would give the task more than {} classes", kMostClasses);
  auto learned =
      TaskLearner(store, solver).relearn(name, std::move(training_set), stored.summary.options);
  if (!learned)
    throw Error("without that batch, the task \"{}\" would have too little to learn from", name);
  store.save(learned->task, learned->training_set, Existing::add, &stored);
  return std::move(*learned);
}

}  // namespace catena::tasks
