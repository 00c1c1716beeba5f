#include "engine/tasks/transfer/source.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace catena::tasks {
namespace {

// Outputs are in units of the margin. A linear source can give huge ones on rows unlike its own.
constexpr double kLargestOutput = 3;

}  // namespace

void add_strings(const FeatureSpace& space, TextFeatures& features) {
  if (space.kind != FeatureSpace::Kind::text) return;
  for (const Feature& feature : space.features) {
    const std::string_view text = std::string_view(feature.name).substr(1);
    if (feature.name[0] == kCategoryPrefix) features.add_category(text);
    if (feature.name[0] == kNgramPrefix) features.add_ngram(text);
  }
}

Ensemble::Ensemble(Sources sources) : sources_(std::move(sources)) {
  for (const auto& source : sources_) evaluators_.emplace_back(source->hypothesis.expansion);
}

Matrix Ensemble::outputs(const Table& table) const {
  Matrix all(table.rows.size(), count_outputs(sources_));
  for (size_t i = 0, first = 0; i < sources_.size(); first += sources_[i++]->outputs()) {
    const auto& [space, expansion] = sources_[i]->hypothesis;
    const Matrix outputs = evaluators_[i].outputs(space.project(table));
    for (size_t row = 0; row < all.rows; ++row) {
      const std::vector<double> scores =
          class_scores(expansion.machines, outputs[row], sources_[i]->samples.classes.size());
      for (size_t k = 0; k < sources_[i]->outputs(); ++k)
        all[row][first + k] = std::clamp(scores[k], -kLargestOutput, kLargestOutput);
    }
  }
  return all;
}

Matrix Ensemble::outputs(const Examples& examples) const {
  if (!examples.is_text()) return outputs(examples.table);
  TextFeatures features;
  for (const auto& source : sources_) add_strings(source->hypothesis.space, features);
  return outputs(features.count(examples.texts));
}

Sources sources_of(std::span<const SourceTask> tasks) {
  Sources sources;
  for (const SourceTask& task : tasks) sources.push_back(task.source);
  return sources;
}

size_t count_outputs(const Sources& sources) {
  size_t count = 0;
  for (const auto& source : sources) count += source->outputs();
  return count;
}

std::vector<double> sum_by_source(const Sources& sources, std::span<const double> values) {
  std::vector<double> sums;
  for (const auto& source : sources) {
    sums.push_back(std::accumulate(values.begin(), values.begin() + source->outputs(), 0.0));
    values = values.subspan(source->outputs());
  }
  return sums;
}

SparseRows as_rows(const Matrix& matrix) {
  SparseRows rows;
  rows.width = matrix.columns;
  for (size_t row = 0; row < matrix.rows; ++row) rows.add_dense(matrix[row]);
  return rows;
}

std::vector<double> class_separations(const Matrix& outputs, const Examples& examples) {
  const SparseRows rows = as_rows(outputs);
  const std::vector<Spread> overall = column_spreads(rows, first_rows(rows.size()));
  std::vector<double> shares(outputs.columns);
  for (const std::vector<uint32_t>& members : examples.rows_by_class()) {
    if (members.empty()) continue;
    const std::vector<Spread> within = column_spreads(rows, members);
    for (size_t i = 0; i < shares.size(); ++i)
      shares[i] += std::pow(within[i].mean - overall[i].mean, 2) * members.size() /
                   (rows.size() * (overall[i].variance + 1e-9));
  }
  return shares;
}

}  // namespace catena::tasks
