#include "engine/tasks/calibrate.h"

#include <algorithm>

#include "engine/tasks/classifier.h"
#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

constexpr size_t kSampleRows = 1000;
constexpr size_t kLeastSampleOfClass = 8;

// About kSampleRows rows with the classes in their true proportions, and their features counted.
Examples proportional_sample(const Task& task, const Examples& examples) {
  std::vector<uint32_t> chosen;
  for (const std::vector<uint32_t>& rows : examples.rows_by_class()) {
    const size_t share = std::max(kLeastSampleOfClass, rows.size() * kSampleRows / examples.size());
    const size_t count = std::min(share, rows.size());
    for (size_t i = 0; i < count; ++i) chosen.push_back(rows[i * rows.size() / count]);
  }
  Examples sample = examples.select(chosen);
  if (sample.is_text()) {
    TextFeatures features;
    add_strings(task.own->hypothesis.space, features);
    sample.table = features.count(sample.texts);
  }
  return sample;
}

// A task learned from other rows, with the settings and the sources of `task`.
Task learn_like(const Task& task, const Examples& examples, const SolverOptions& solver,
                SourcePool* pool) {
  const Settings& settings = task.summary.settings;
  Task like{task.summary, nullptr, std::nullopt};
  like.summary.calibration.reset();
  if (task.borrowed) {
    const FeatureSpace space = fit_space(examples, settings.scale);
    const SparseRows rows = space.project(examples.table);
    like.borrowed =
        borrow(task.summary.options.method(), {examples, space, rows, settings, solver}, *pool)
            .borrowed;
  }
  if (!like.borrowed)
    like.own = std::make_shared<Source>(fit_without_transfer(examples, settings, solver));
  return like;
}

}  // namespace

Calibration calibrate(const Task& task, const Examples& examples, const SolverOptions& solver,
                      SourcePool* pool) {
  std::optional<SourcePool> own_pool;
  if (task.borrowed && pool == nullptr) pool = &own_pool.emplace(task.borrowed->sources);
  SolverOptions rough = solver;
  rough.tolerance = kValidationTolerance;

  // The only row of a class is never held out, so every fold knows every class.
  const Examples sample = proportional_sample(task, examples);
  std::vector<uint32_t> tested, always;
  for (const std::vector<uint32_t>& rows : sample.rows_by_class())
    (rows.size() > 1 ? tested : always).append_range(rows);
  std::vector<HeldOutRow> outcomes;
  for (const Fold& fold : make_folds(sample, tested, always)) {
    const Classifier classifier(learn_like(task, sample.select(fold.learned), rough, pool));
    std::vector<Prediction> predictions = classifier.predict(sample.select(fold.held));
    for (size_t i = 0; i < predictions.size(); ++i)
      outcomes.push_back({std::move(predictions[i].class_scores), predictions[i].familiarity,
                          sample.labels[fold.held[i]]});
  }

  std::vector<double> priors;
  for (const std::vector<uint32_t>& rows : examples.rows_by_class())
    priors.push_back(std::max<double>(rows.size(), 1e-9) / examples.size());
  return fit_calibration(outcomes, std::move(priors));
}

Task load_calibrated(const TaskStore& store, const std::string& name) {
  Task task = store.load(name);
  if (task.summary.calibration) return task;
  TrainingSet training_set;
  task = store.load(name, &training_set);
  task.summary.calibration = calibrate(task, training_set.examples, {});
  return task;
}

}  // namespace catena::tasks
