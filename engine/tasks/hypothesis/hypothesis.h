#pragma once

#include <span>
#include <vector>

#include "engine/tasks/hypothesis/feature_space.h"
#include "engine/tasks/svm/kernel.h"

namespace catena::tasks {

inline constexpr uint32_t kRest = UINT32_MAX;

// The two sides of one binary machine: a class against another, or against kRest.
struct ClassSplit {
  uint32_t positive;
  uint32_t negative;

  bool operator==(const ClassSplit&) const = default;
  // 1, -1, or 0 for a class that takes no part.
  int sign(uint32_t label) const {
    if (label == positive) return 1;
    return label == negative || negative == kRest ? -1 : 0;
  }
};

// Every pair of classes, as in libsvm. For text, and for many classes, each against the rest.
std::vector<ClassSplit> plan_splits(const Examples& examples);

struct Term {
  uint32_t row;
  double weight;
};

// Σ weight × K(basis row, x) + bias; above zero for the split's positive class.
struct Machine {
  ClassSplit split;
  std::vector<Term> terms;
  double bias = 0;
};

// Machines that share a kernel and a basis. Under the linear kernel, basis row i is the weight
// vector of machine i, in the order of its columns.
struct Expansion {
  Kernel kernel;
  SparseRows basis;
  std::vector<Machine> machines;
};

// Keeps of `rows`, to which the machines' terms refer, only what the machines need.
Expansion make_expansion(Kernel kernel, const SparseRows& rows, std::vector<Machine> machines);

// All that is needed to classify a row.
struct Hypothesis {
  FeatureSpace space;
  Expansion expansion;
};

// An expansion made ready to run. It must outlive this.
class Evaluator {
 public:
  explicit Evaluator(const Expansion& expansion);
  // A row of the machines' outputs for each row.
  Matrix outputs(const SparseRows& rows) const;

 private:
  const Expansion& expansion_;
  KernelRows kernel_;
};

// With pairs of classes, the class with the most votes; otherwise the one with the highest output.
uint32_t winning_class(std::span<const Machine> machines, std::span<const double> outputs,
                       size_t classes);

// For each class, the lowest output in its favour among the machines that it takes part in.
std::vector<double> class_scores(std::span<const Machine> machines, std::span<const double> outputs,
                                 size_t classes);

}  // namespace catena::tasks
