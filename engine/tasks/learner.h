#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/tasks/drift.h"
#include "engine/tasks/storage/task_store.h"

namespace catena::tasks {

struct Learned {
  Task task;
  TrainingSet training_set;
  std::optional<Drift> drift;  // if rows were added
};

// Learns tasks from examples and from the tasks of a model. It stores nothing.
class TaskLearner {
 public:
  // Without `probabilities`, learning is faster and the task is not fit to be stored.
  TaskLearner(const TaskStore& store, SolverOptions solver, bool probabilities = true)
      : store_(store), solver_(std::move(solver)), probabilities_(probabilities) {}

  // Takes nothing from the tasks named in `excluded`.
  Learned learn(const std::string& name, Examples examples, const TaskOptions& options,
                std::span<const std::string> excluded = {}) const;
  // Learns afresh from the rows in use, with options that were checked before. Returns nothing if
  // those rows have no features or only one class.
  std::optional<Learned> relearn(const std::string& name, TrainingSet training_set,
                                 const TaskOptions& options,
                                 std::span<const std::string> excluded = {}) const;
  // Starts from the task's solution. What `changes` leaves open stays as it was.
  Learned add(const Task& task, TrainingSet training_set, const Examples& more,
              const TaskOptions& changes) const;

 private:
  void check(const TaskOptions& options) const;
  void count_features(Examples& examples) const;
  Learned solve(TaskSummary summary, TrainingSet training_set, FeatureSpace space,
                std::span<const std::string> excluded) const;

  const TaskStore& store_;
  SolverOptions solver_;
  bool probabilities_;
};

// Gives the examples to learn from. `layout` is that of the task they are added to, or null.
using ExampleReader = std::function<Examples(const Layout* layout)>;

// Learns a task, or adds to one, and stores it. Reads nothing if the name will not do.
Learned learn_and_store(TaskStore& store, const std::string& name, const ExampleReader& read,
                        const TaskOptions& options, Existing existing, const SolverOptions& solver);

// Learns a stored task again from all its rows, those set aside too. With `undone`, only the rows
// that this batch displaced come back, and the batch itself is set aside.
Learned restore_rows(TaskStore& store, const std::string& name, std::optional<uint32_t> undone,
                     const SolverOptions& solver);

}  // namespace catena::tasks
