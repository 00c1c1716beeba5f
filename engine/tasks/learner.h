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
  TaskLearner(const TaskStore& store, SolverOptions solver)
      : store_(store), solver_(std::move(solver)) {}

  // Takes nothing from the tasks named in `excluded`.
  Learned learn(const std::string& name, Examples examples, const TaskOptions& options,
                std::span<const std::string> excluded = {}) const;
  // Starts from the task's solution. What `changes` leaves open stays as it was.
  Learned add(const Task& task, TrainingSet training_set, const Examples& more,
              const TaskOptions& changes) const;

 private:
  void check(const TaskOptions& options) const;
  void count_features(Examples& examples) const;
  Learned solve(TaskSummary summary, Examples examples, FeatureSpace space,
                std::span<const Dual> start, std::span<const std::string> excluded) const;

  const TaskStore& store_;
  SolverOptions solver_;
};

// Gives the examples to learn from. `layout` is that of the task they are added to, or null.
using ExampleReader = std::function<Examples(const Layout* layout)>;

// Learns a task, or adds to one, and stores it. Reads nothing if the name will not do.
Learned learn_and_store(TaskStore& store, const std::string& name, const ExampleReader& read,
                        const TaskOptions& options, Existing existing, const SolverOptions& solver);

}  // namespace catena::tasks
