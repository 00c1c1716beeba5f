#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/tasks/hypothesis/fit.h"
#include "engine/tasks/hypothesis/text_features.h"

namespace catena::tasks {

// What a task lends to later ones. It leans on no other task, and never changes.
struct Source {
  Hypothesis hypothesis;
  Examples landmarks;  // a few rows of each class; of text none, but the classes all the same
  std::string id;      // its key in the catalogue, once it has been read from there

  // One output for two classes, and otherwise one for each class.
  size_t outputs() const { return landmarks.classes.size() == 2 ? 1 : landmarks.classes.size(); }
};

using Sources = std::vector<std::shared_ptr<const Source>>;

// The rows a task has learned from, and its solution on them.
struct Experience {
  Examples examples;
  std::vector<Dual> duals;
};

// A stored task on offer to a new one.
struct Lender {
  std::string name;
  std::shared_ptr<const Source> source;
  Experience experience;  // for selective transfer alone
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

// A list with no reasons in it, and shares in proportion to `weights`.
std::vector<Contribution> contributions(std::span<const Lender> lenders,
                                        std::span<const double> weights);

// The part of a task that leans on others. A machine's output is the sum of that in `direct`, on
// the row, and that in `over_sources`, on the sources' outputs times `mixing`.
struct Borrowed {
  Hypothesis direct;
  Sources sources;
  Matrix mixing;  // empty for none
  Expansion over_sources;
};

// Teaches `features` the categories that `space` reads.
void add_categories(const FeatureSpace& space, TextFeatures& features);

// Sources made ready to run.
class Committee {
 public:
  explicit Committee(Sources sources);

  // For each row, the outputs of all the sources in turn.
  Matrix outputs(const Table& table) const;
  // The same, counting the sources' features in texts first.
  Matrix outputs(const Examples& examples) const;

 private:
  Sources sources_;
  std::vector<Evaluator> evaluators_;
};

Sources sources_of(std::span<const Lender> lenders);
size_t count_outputs(const Sources& sources);
// Sums values that belong to the committee's outputs into one for each source.
std::vector<double> sum_by_source(const Sources& sources, std::span<const double> values);
SparseRows as_rows(const Matrix& matrix);
// For each column, the share of its variance that lies between the classes.
std::vector<double> class_separations(const Matrix& outputs, const Examples& examples);

}  // namespace catena::tasks
