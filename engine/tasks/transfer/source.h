#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/tasks/hypothesis/text_features.h"
#include "engine/tasks/hypothesis/training_set.h"

namespace catena::tasks {

enum class Transfer { automatic, none, selective, whole };

// The hypothesis that a task learned from its own rows, as later tasks use it. It depends on no
// other task, and never changes.
struct Source {
  Hypothesis hypothesis;
  Examples samples{};  // the classes and, unless the rows are texts, a few rows of each
  std::string id{};    // its key in the catalogue, once it has been read from there

  // One output for two classes, and otherwise one for each class.
  size_t outputs() const { return samples.classes.size() == 2 ? 1 : samples.classes.size(); }
};

using Sources = std::vector<std::shared_ptr<const Source>>;

// A stored task that a new one may borrow from.
struct SourceTask {
  std::string name;
  std::shared_ptr<const Source> source;
  TrainingSet training_set;  // for selective transfer alone
};

// What one stored task gave to a new one, or why it gave nothing.
struct Contribution {
  std::string name;
  std::string passed_over;  // the reason, or empty
  double share = 0;         // of all that was borrowed
  // In selective transfer:
  double divergence = 0;
  uint64_t rows = 0;             // whose bounds it raised
  uint64_t support_vectors = 0;  // that raised them
};

// The classifier of a task that uses sources. A machine's output is the sum of that in `direct`, on
// the row, and that in `over_sources`, on the sources' outputs times `mixing`.
struct Borrowed {
  Hypothesis direct;
  Sources sources;
  Matrix mixing;  // empty for none
  Expansion over_sources;
};

// Makes `features` count the categories and n-grams that `space` reads.
void add_strings(const FeatureSpace& space, TextFeatures& features);

// Runs several sources on the same rows.
class Ensemble {
 public:
  explicit Ensemble(Sources sources);

  // For each row, the outputs of all the sources in turn.
  Matrix outputs(const Table& table) const;
  // The same, counting the sources' features in texts first.
  Matrix outputs(const Examples& examples) const;

 private:
  Sources sources_;
  std::vector<Evaluator> evaluators_;
};

// The sources that one task draws on, with what can be worked out from them alone. That is kept
// here because calibration learns the task several times.
struct SourcePool {
  explicit SourcePool(const Sources& sources) : sources(sources), ensemble(sources) {}

  Sources sources;
  Ensemble ensemble;
  // Filled in by the first call of blend_kernels().
  Matrix whitening;
  std::vector<double> alignments;
};

Sources sources_of(std::span<const SourceTask> tasks);
size_t count_outputs(const Sources& sources);
// Sums values that belong to the ensemble's outputs into one for each source.
std::vector<double> sum_by_source(const Sources& sources, std::span<const double> values);
SparseRows as_rows(const Matrix& matrix);
// For each column, the share of its variance that lies between the classes.
std::vector<double> class_separations(const Matrix& outputs, const Examples& examples);

}  // namespace catena::tasks
