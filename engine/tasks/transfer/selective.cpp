
#include <algorithm>
#include <cmath>
#include <format>

#include "engine/tasks/transfer/methods.h"

namespace catena::tasks {
namespace {

constexpr size_t kNeighbours = 3;

// A source's support vectors, in the target's feature space.
struct SupportSet {
  SparseRows rows;
  std::vector<double> alphas;  // of a row that supports several machines, the largest
  std::vector<std::vector<uint32_t>> by_class;
  std::vector<std::vector<Spread>> spreads;  // of each class

  SupportSet(const SourceTask& task, const FeatureSpace& space) {
    const Examples& examples = task.training_set.examples;
    std::vector<double> largest(examples.size());
    for (const Dual& dual : task.training_set.duals)
      for (const SupportVector& vector : dual.vectors)
        largest[vector.row] = std::max(largest[vector.row], vector.alpha);
    std::vector<uint32_t> supporting = first_rows(examples.size());
    std::erase_if(supporting, [&](uint32_t row) { return largest[row] == 0; });
    for (const uint32_t row : supporting) alphas.push_back(largest[row]);

    Examples vectors = examples.select(supporting);
    if (vectors.is_text()) {
      TextFeatures features;
      add_strings(space, features);
      vectors.table = features.count(vectors.texts);
    }
    rows = space.project(vectors.table);
    by_class = vectors.rows_by_class();
    for (const std::vector<uint32_t>& members : by_class)
      spreads.push_back(members.empty() ? std::vector<Spread>() : column_spreads(rows, members));
  }
};

struct Match {
  size_t label = 0;
  double divergence = INFINITY;
};

// The source's class with the same label or, if it has none, the closest.
Match match_class(std::string_view label, std::span<const Spread> spreads, const Classes& classes,
                  const SupportSet& vectors) {
  Match best;
  for (size_t other = 0; other < vectors.spreads.size(); ++other) {
    if (vectors.by_class[other].empty()) continue;
    const Match match{other, divergence(spreads, vectors.spreads[other])};
    if (same_label(label, classes[other])) return match;
    if (match.divergence < best.divergence) best = match;
  }
  return best;
}

// Calls visit(query, candidate) for each query's nearest candidates.
template <class Visit>
void for_each_neighbour(const SparseRows& queries, const SparseRows& candidates, Visit visit) {
  std::vector<double> norms(candidates.size());
  for (size_t i = 0; i < norms.size(); ++i) norms[i] = squared_norm(candidates[i]);
  std::vector<std::pair<double, uint32_t>> order(candidates.size());
  const auto last = order.begin() + std::min(kNeighbours, order.size());
  KernelRows({}, candidates).for_each(queries, [&](uint32_t query, const float* products) {
    for (uint32_t i = 0; i < order.size(); ++i) order[i] = {norms[i] - 2 * products[i], i};
    std::partial_sort(order.begin(), last, order.end());
    for (auto each = order.begin(); each != last; ++each) visit(query, each->second);
  });
}

}  // namespace

double divergence(std::span<const Spread> from, std::span<const Spread> to) {
  double floor = 0, columns = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    floor += from[i].variance + to[i].variance;
    columns += from[i].nonzeros + to[i].nonzeros > 0 ? 1 : 0;
  }
  if (columns == 0) return 0;
  // Each variance is raised by a tenth of their mean, or a constant column would decide alone.
  floor = 0.1 * floor / (2 * columns) + 1e-30;
  double sum = 0;
  for (size_t i = 0; i < from.size(); ++i) {
    const double ratio = (from[i].variance + floor) / (to[i].variance + floor);
    sum += ratio - 1 - std::log(ratio) +
           std::pow(from[i].mean - to[i].mean, 2) / (to[i].variance + floor);
  }
  return sum / (2 * columns);
}

RaisedBounds transfer_selectively(const Target& target, std::span<const SourceTask> tasks,
                                  double threshold) {
  const auto by_class = target.examples.rows_by_class();
  std::vector<std::vector<Spread>> spreads;
  spreads.reserve(by_class.size());
  for (const auto& members : by_class) spreads.push_back(column_spreads(target.rows, members));

  std::vector<double> alpha_sums(target.rows.size()), givers(by_class.size());
  std::vector<Contribution> notes;
  double total = 0;
  for (const SourceTask& task : tasks) {
    const SupportSet vectors(task, target.space);
    std::vector<bool> used(vectors.alphas.size());
    Contribution& note = notes.emplace_back(Contribution{task.name, "", 0, INFINITY});
    for (size_t label = 0; label < by_class.size(); ++label) {
      const Match match = match_class(target.examples.classes[label], spreads[label],
                                      task.training_set.examples.classes, vectors);
      note.divergence = std::min(note.divergence, match.divergence);
      if (match.divergence >= threshold) continue;
      ++givers[label];
      note.rows += by_class[label].size();
      const std::vector<uint32_t>& candidates = vectors.by_class[match.label];
      for_each_neighbour(target.rows.select(by_class[label]), vectors.rows.select(candidates),
                         [&](uint32_t row, uint32_t neighbour) {
                           const double alpha = vectors.alphas[candidates[neighbour]];
                           alpha_sums[by_class[label][row]] += alpha;
                           note.share += alpha;
                           total += alpha;
                           used[candidates[neighbour]] = true;
                         });
    }
    note.support_vectors = std::count(used.begin(), used.end(), true);
    if (note.rows == 0)
      note.passed_over =
          std::format("its divergence, {:.3g}, is not below {}", note.divergence, threshold);
  }
  for (Contribution& note : notes) note.share = total > 0 ? note.share / total : 0;

  // Equation 1: cᵢ = sᵢ / |H| × Σ αₖ.
  for (size_t row = 0; row < alpha_sums.size(); ++row)
    alpha_sums[row] *= givers[target.examples.labels[row]] / tasks.size();
  return {std::move(alpha_sums), std::move(notes)};
}

}  // namespace catena::tasks
