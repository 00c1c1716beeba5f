#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/tasks/storage/task.h"

namespace catena::tasks {

// A feature that raised a label's score, and by how much.
struct Evidence {
  enum class Kind { column, word, category, ngram };
  Kind kind;
  std::string text;
  double weight;
};

struct Prediction {
  uint32_t label;  // among the task's classes
  double score;    // see class_scores(); 1 is the margin
  std::vector<Evidence> evidence;
  std::vector<double> class_scores;     // the same score for every class
  double familiarity = 1;               // falls to 0 for a text in which the task knows nothing
  std::vector<double> probabilities{};  // of every class; empty unless the task is calibrated

  // Up to `most` classes, the most probable first. Requires probabilities.
  std::vector<uint32_t> ranking(size_t most) const;
};

// A task made ready to run. It needs no model and no vocabulary.
class Classifier {
 public:
  explicit Classifier(Task task);
  Classifier(const Classifier&) = delete;
  Classifier& operator=(const Classifier&) = delete;

  const TaskSummary& summary() const { return task_.summary; }

  // Gives each row up to `evidence` features of each kind, strongest first. That takes the linear
  // kernel.
  std::vector<Prediction> predict(const Examples& examples, size_t evidence = 0) const;
  // Adds the outcomes to `confusion`, which began with this task's classes.
  void score(const Examples& examples, Confusion& confusion) const;
  Confusion score(const Examples& examples) const;

 private:
  std::vector<double> familiarities(const Examples& examples, const Table& table) const;
  std::vector<Evidence> explain(Row row, uint32_t label, size_t most) const;

  Task task_;
  const Hypothesis& direct_;
  Evaluator evaluator_;
  Ensemble ensemble_;
  std::optional<Evaluator> over_sources_;
  TextFeatures text_features_;
};

}  // namespace catena::tasks
