#include "engine/tasks/remarks.h"

#include <algorithm>
#include <format>
#include <map>

#include "engine/tasks/examples/example_builder.h"
#include "engine/text/ascii.h"
#include "engine/text/unicode.h"
#include "store/names.h"

namespace catena::tasks {

std::vector<std::string> remarks_on_labels(const Examples& examples) {
  constexpr size_t kLeastLoneLabels = 10;
  const Classes& classes = examples.classes;
  const auto rows = examples.rows_by_class();
  std::vector<std::string> remarks;

  std::map<std::string, size_t> spellings;
  for (size_t label = 0; label < classes.size() && remarks.empty(); ++label) {
    const auto [first, added] =
        spellings.emplace(case_folded(ascii::trimmed(classes[label], " .'\"")), label);
    if (added) continue;
    remarks.push_back(
        std::format("{} and {} are two classes, with {} and {} rows; if they are one, spell them "
                    "alike and learn again with {}",
                    excerpt(classes[first->second]), excerpt(classes[label]),
                    rows[first->second].size(), rows[label].size(), option_name("replace")));
  }

  const size_t lone = std::ranges::count_if(rows, [](const auto& of) { return of.size() == 1; });
  if (lone >= kLeastLoneLabels && 2 * lone > classes.size())
    remarks.push_back(std::format(
        "{} of the {} labels have one row each; a task learns classes, not quantities, so check "
        "that these are the labels",
        lone, classes.size()));
  return remarks;
}

UnknownValues::UnknownValues(const Task& task)
    : own_(task.own),
      classes_(task.summary.classes),
      columns_(task.summary.layout.choices.begin(), task.summary.layout.choices.end()) {}

std::vector<std::string> UnknownValues::remarks_on(const Examples& batch) {
  std::vector<std::string> remarks;
  for (const std::string& label : batch.classes.names()) {
    const size_t known = classes_.size();
    if (labels_remarked_ || classes_.id(label) < known) continue;
    labels_remarked_ = true;
    remarks.push_back(std::format(
        "the task never learned the label {}, so such rows count as wrong", excerpt(label)));
  }
  for (const std::string& feature : batch.table.names) {
    if (columns_.empty() || own_->hypothesis.space.find(feature)) continue;
    const auto column = std::ranges::find_if(
        columns_, [&](const std::string& name) { return feature.starts_with(name + '='); });
    if (column == columns_.end()) continue;
    remarks.push_back(
        std::format("the task never saw {} in \"{}\", and judges such rows by their other columns",
                    excerpt(std::string_view(feature).substr(column->size() + 1)), *column));
    columns_.erase(column);
  }
  return remarks;
}

}  // namespace catena::tasks
