#include "engine/tasks/hypothesis/hypothesis.h"

#include <algorithm>
#include <cmath>

namespace catena::tasks {
namespace {

constexpr size_t kMostPairedClasses = 32;

uint32_t place_of_greatest(const std::vector<double>& values) {
  return std::ranges::max_element(values) - values.begin();
}

}  // namespace

std::vector<ClassSplit> plan_splits(const Examples& examples) {
  const size_t classes = examples.classes.size();
  const bool pairs = classes <= (examples.is_text() ? 2 : kMostPairedClasses);
  std::vector<ClassSplit> splits;
  for (uint32_t first = 0; first < classes; ++first) {
    if (!pairs) splits.push_back({first, kRest});
    for (uint32_t second = first + 1; pairs && second < classes; ++second)
      splits.push_back({first, second});
  }
  return splits;
}

Expansion make_expansion(Kernel kernel, const SparseRows& rows, std::vector<Machine> machines) {
  SparseRows basis;
  basis.width = rows.width;
  if (kernel.type == KernelType::linear) {
    for (Machine& machine : machines) {
      std::vector<double> weights(rows.width);
      for (const Term term : machine.terms)
        for (const Entry entry : rows[term.row]) weights[entry.column] += term.weight * entry.value;
      machine.terms = {{static_cast<uint32_t>(basis.size()), 1}};
      basis.add_dense(weights);
    }
  } else {
    std::vector<uint32_t> places(rows.size(), UINT32_MAX), kept;
    for (Machine& machine : machines) {
      for (Term& term : machine.terms) {
        if (places[term.row] == UINT32_MAX) {
          places[term.row] = kept.size();
          kept.push_back(term.row);
        }
        term.row = places[term.row];
      }
    }
    basis = rows.select(kept);
  }
  return {kernel, std::move(basis), std::move(machines)};
}

Evaluator::Evaluator(const Expansion& expansion)
    : expansion_(expansion),
      kernel_(expansion.kernel.type == KernelType::linear
                  ? KernelRows::by_column(expansion.kernel, expansion.basis)
                  : KernelRows(expansion.kernel, expansion.basis)) {}

Matrix Evaluator::outputs(const SparseRows& rows) const {
  Matrix outputs(rows.size(), expansion_.machines.size());
  kernel_.for_each(rows, [&](uint32_t row, const float* kernel_row) {
    for (size_t i = 0; i < outputs.columns; ++i) {
      const Machine& machine = expansion_.machines[i];
      double sum = machine.bias;
      for (const Term term : machine.terms) sum += term.weight * kernel_row[term.row];
      outputs[row][i] = sum;
    }
  });
  return outputs;
}

uint32_t winning_class(std::span<const Machine> machines, std::span<const double> outputs,
                       size_t classes) {
  if (machines[0].split.negative == kRest)
    return place_of_greatest(class_scores(machines, outputs, classes));
  std::vector<double> votes(classes);
  for (size_t i = 0; i < machines.size(); ++i)
    ++votes[outputs[i] > 0 ? machines[i].split.positive : machines[i].split.negative];
  return place_of_greatest(votes);
}

std::vector<double> class_scores(std::span<const Machine> machines, std::span<const double> outputs,
                                 size_t classes) {
  std::vector<double> scores(classes, INFINITY);
  for (size_t i = 0; i < machines.size(); ++i) {
    const auto [positive, negative] = machines[i].split;
    scores[positive] = std::min(scores[positive], outputs[i]);
    if (negative != kRest) scores[negative] = std::min(scores[negative], -outputs[i]);
  }
  return scores;
}

}  // namespace catena::tasks
