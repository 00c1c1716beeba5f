#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/tasks/classifier.h"
#include "engine/tasks/learner.h"
#include "tools/python/watch.h"

namespace catena {

// Examples in memory: texts, a table of strings, or a matrix, whose arrays must outlive this.
struct Rows {
  size_t count = 0;
  std::vector<std::string> texts{};  // with `names`, the cells of a table, row after row
  std::vector<std::string> names{};  // of the columns; without any they are numbered from 1
  std::span<const float> values{};   // row after row
  // Of a sparse matrix: each value's column, and where each row starts and the last one ends.
  std::span<const int64_t> columns{};
  std::span<const int64_t> starts{};
  std::vector<std::string> categorical{};  // columns of a table whose values are names
};

// A task in memory. It never changes, so threads may share it.
class Fitted {
 public:
  // Draws on `model`, unless that is empty, and stores nothing. Goes on from `earlier`, if any.
  Fitted(const std::string& model, const std::string& name, const Rows& rows,
         const std::vector<std::string>& labels, const tasks::TaskOptions& options,
         const Fitted* earlier, Watch watch);
  // A stored task.
  Fitted(const std::string& model, const std::string& name);
  // From what pack() gave.
  explicit Fitted(std::span<const std::string> parts);

  const tasks::Learned& learned() const { return learned_; }
  const tasks::TaskSummary& summary() const { return learned_.task.summary; }

  // Passes on the predictions in batches.
  void predict(const Rows& rows, size_t evidence, Watch watch,
               const std::function<void(const tasks::Prediction&)>& take) const;
  void save(const std::string& model, const std::string& name, bool replace) const;
  std::vector<std::string> pack() const;

 private:
  tasks::TrainingSet training_set() const;

  // A stored task's training rows stay there until they are needed.
  std::optional<tasks::TaskStore> origin_;
  tasks::Learned learned_;
  tasks::Classifier classifier_{learned_.task};
};

}  // namespace catena
