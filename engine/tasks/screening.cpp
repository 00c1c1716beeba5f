#include "engine/tasks/screening.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <set>

namespace catena::tasks {
namespace {

// Each output of a source costs time at every prediction.
constexpr size_t kMostSources = 64;
constexpr size_t kMostOutputs = 256;
constexpr double kMostUnknownWords = 0.25;

std::string missing_field(const Layout& source, const Layout& target) {
  if (source.form != Form::columns) return "";
  for (const auto fields : {&Layout::numbers, &Layout::choices, &Layout::texts}) {
    const std::set<std::string_view> present((target.*fields).begin(), (target.*fields).end());
    for (const std::string& field : source.*fields)
      if (!present.contains(field))
        return std::format("it needs the column \"{}\", which this task lacks", field);
  }
  return "";
}

// Empty if there is none.
std::string objection(const TaskSummary& source, const TaskSummary& target) {
  if (source.layout.form != target.layout.form)
    return std::format("it takes {}, not {}", describe(source.layout.form),
                       describe(target.layout.form));
  if (std::string reason = missing_field(source.layout, target.layout); !reason.empty())
    return reason;
  // Few rows may not reach the last columns, but they get near.
  const auto [low, high] = std::minmax(source.highest_index, target.highest_index);
  if (4 * low < 3 * high)
    return std::format("its columns are numbered up to {}, and this task's up to {}",
                       source.highest_index, target.highest_index);

  if (target.options.method() != Transfer::automatic) return "";
  if (target.rows > kMostRowsToTransfer)
    return std::format("with over {} rows this task does well alone", kMostRowsToTransfer);
  if (target.layout.form == Form::text && target.settings.kernel.type != KernelType::linear)
    return "text borrows only under the linear kernel";
  if (!source.estimate.reliable)
    return std::format("its cross-validated accuracy, {:.0f}% on {} rows, could be chance",
                       100 * source.estimate.accuracy, source.rows);
  return "";
}

template <class Counts>
double share_of_words(const FeatureSpace& space, Counts counts) {
  double part = 0, all = 1e-9;
  for (const Feature& feature : space.features) {
    if (feature.name[0] != kWordPrefix) continue;
    all += feature.rows;
    part += counts(feature) ? feature.rows : 0;
  }
  return part / all;
}

// Passes over sources that learned from another kind of text: those that miss many more words of
// these texts than they would of new texts like their own.
void drop_other_vocabularies(Screening& screened, const FeatureSpace& target) {
  std::erase_if(screened.accepted, [&](const SourceTask& task) {
    const FeatureSpace& source = task.source->hypothesis.space;
    const double unknown =
        share_of_words(target, [&](const Feature& word) { return !source.find(word.name); });
    // Good and Turing's estimate.
    const double expected =
        share_of_words(source, [](const Feature& word) { return word.rows == 1; });
    if (unknown <= expected + kMostUnknownWords) return false;
    screened.passed_over.push_back(
        {task.name,
         std::format("its texts are of another kind: it does not know {:.0f}% of these words",
                     100 * unknown)});
    return true;
  });
}

// Pearson's correlation between the two values of each pair.
double correlation(const std::map<std::string_view, std::pair<double, double>>& pairs) {
  double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
  for (const auto& [name, pair] : pairs) {
    x += pair.first;
    y += pair.second;
    xx += pair.first * pair.first;
    yy += pair.second * pair.second;
    xy += pair.first * pair.second;
  }
  const double count = pairs.size();
  return (count * xy - x * y) / std::sqrt((count * xx - x * x) * (count * yy - y * y));
}

// How alike two sets of rows are in which columns vary most: the correlation of the columns'
// standard deviations. NaN if all the columns of one set vary alike.
double spread_correlation(const Table& first, const Table& second) {
  std::map<std::string_view, std::pair<double, double>> pairs;
  for (const Table* table : {&first, &second}) {
    const std::vector<Spread> spreads = column_spreads(table->rows, first_rows(table->rows.size()));
    for (size_t i = 0; i < spreads.size(); ++i) {
      auto& pair = pairs[table->names[i]];
      (table == &first ? pair.first : pair.second) = std::sqrt(spreads[i].variance);
    }
  }
  return correlation(pairs);
}

// Passes over sources whose columns mean something else: two halves of their own rows clearly agree
// on which columns vary, and the target's rows do not agree with them.
void drop_other_columns(Screening& screened, const Examples& target) {
  constexpr double kUnrelated = 0.12, kClearlyRelated = 0.5, kStandardErrors = 5;
  std::erase_if(screened.accepted, [&](const SourceTask& task) {
    const Examples& samples = task.source->samples;
    const double across = spread_correlation(samples.table, target.table);
    if (!(across < kUnrelated)) return false;
    std::vector<uint32_t> halves[2];
    for (uint32_t row = 0; row < samples.size(); ++row) halves[row % 2].push_back(row);
    const double within =
        spread_correlation(samples.select(halves[0]).table, samples.select(halves[1]).table);
    const double errors = (within - across) * std::sqrt(samples.table.names.size());
    if (!(within > kClearlyRelated && errors > kStandardErrors)) return false;
    screened.passed_over.push_back(
        {task.name, "its columns seem to mean something else: other ones vary in its rows"});
    return true;
  });
}

// Keeps the tasks whose outputs best separate the classes.
void keep_most_separating(Screening& screened, const Examples& examples) {
  size_t outputs = count_outputs(sources_of(screened.accepted));
  if (screened.accepted.size() <= 1 ||
      (screened.accepted.size() <= kMostSources && outputs <= kMostOutputs))
    return;

  std::vector<std::pair<double, size_t>> order;
  for (const SourceTask& task : screened.accepted) {
    const Matrix source_outputs = Ensemble({task.source}).outputs(examples);
    order.emplace_back(-std::ranges::max(class_separations(source_outputs, examples)),
                       order.size());
  }
  std::ranges::sort(order);
  std::vector<SourceTask> kept;
  outputs = 0;
  for (const auto& [rank, i] : order) {
    SourceTask& task = screened.accepted[i];
    outputs += task.source->outputs();
    if (kept.empty() || (kept.size() < kMostSources && outputs <= kMostOutputs)) {
      kept.push_back(std::move(task));
    } else {
      screened.passed_over.push_back({task.name, "enough other tasks fit better"});
    }
  }
  screened.accepted = std::move(kept);
}

bool has(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Screening screen_sources(const TaskStore& store, const TaskSummary& target,
                         const Examples& examples, const FeatureSpace& space,
                         std::span<const std::string> excluded) {
  Screening screened;
  const TaskOptions& options = target.options;
  if (options.method() == Transfer::none) return screened;
  screened.accepted =
      store.source_tasks(options.method() == Transfer::selective, [&](const TaskSummary& source) {
        if (source.name == target.name || has(excluded, source.name)) return false;
        if (!options.sources.empty() && !has(options.sources, source.name)) return false;
        const std::string reason = objection(source, target);
        if (!reason.empty()) screened.passed_over.push_back({source.name, reason});
        return reason.empty();
      });
  if (options.method() != Transfer::automatic) return screened;
  if (examples.is_text()) {
    drop_other_vocabularies(screened, space);
  } else {
    drop_other_columns(screened, examples);
  }
  keep_most_separating(screened, examples);
  return screened;
}

}  // namespace catena::tasks
