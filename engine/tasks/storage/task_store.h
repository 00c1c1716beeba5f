#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/tasks/storage/task.h"
#include "store/catalogue/catalogue.h"

namespace catena::tasks {

// What saving does about a task of the same name.
enum class Existing { refuse, replace, add };

// The tasks of a model. Each call is one transaction of its catalogue, so any number of processes
// may use them, and while the model trains.
class TaskStore {
 public:
  // Throws unless `model` is one.
  static TaskStore open(const std::filesystem::path& model);
  // Also takes a missing or empty directory, which becomes a model when a task is saved.
  static TaskStore open_or_prepare(const std::filesystem::path& model);
  // Has no tasks and no categories, and is not for saving.
  static TaskStore none() { return TaskStore(""); }

  const std::filesystem::path& model() const { return model_; }
  bool model_exists() const { return catalogue_.has_value(); }

  // Throws if there is no such task.
  void require(const std::string& name) const;
  // Throws if save() would refuse the name, so that a caller can fail before it learns.
  void check_saving(const std::string& name, Existing existing) const;

  std::vector<TaskSummary> summaries() const;
  // Fills in `training_set` too, if given.
  Task load(const std::string& name, TrainingSet* training_set = nullptr) const;
  // The tasks for which `accept` returns true. `accept` must not use the store.
  std::vector<SourceTask> source_tasks(bool with_training_sets,
                                       const std::function<bool(const TaskSummary&)>& accept) const;

  // With Existing::add, `extended` is the loaded task that this one goes on from; saving fails if
  // another process has changed it since.
  void save(const Task& task, const TrainingSet& training_set, Existing existing,
            const Task* extended = nullptr);
  // Removes all or none. Returns the tasks that have borrowed from them. Those keep their answers,
  // and for that a copy of what they borrowed.
  std::vector<std::string> remove(std::span<const std::string> names);

 private:
  explicit TaskStore(std::filesystem::path model) : model_(std::move(model)) {}
  void read(const std::function<void(const Transaction&)>& job) const;
  [[noreturn]] void fail_missing(const std::string& name) const;
  [[noreturn]] void fail_taken(const std::string& name) const;

  std::filesystem::path model_;
  std::optional<Catalogue> catalogue_;
};

}  // namespace catena::tasks
