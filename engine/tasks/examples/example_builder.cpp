#include "engine/tasks/examples/example_builder.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "engine/input/field_names.h"
#include "engine/text/unicode.h"
#include "engine/text/utf8.h"
#include "engine/text/words.h"
#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {

ExampleBuilder::ExampleBuilder(const ReadOptions& options, const Layout* layout, Labels labels)
    : options_(options),
      labeller_(layout != nullptr ? layout->positive : options.positive, remarks_),
      labels_(labels),
      settled_(layout != nullptr),
      is_for_new_task_(!settled_),
      index_(examples_.table) {
  if (layout == nullptr) {
    examples_.layout.positive = options.positive;
    return;
  }
  examples_.layout = *layout;
  if (std::ranges::contains(options.choices, layout->label)) labeller_.take_whole();
  if (!options.positive.empty() && options.positive != layout->positive)
    throw UsageError("{} {} is not how the task was learned; use {}", option_name("positive"),
                     options.positive, option_name("replace"));
  const auto refuse = [](std::string_view option, const std::vector<std::string>& given,
                         const std::vector<std::string>& learned) {
    const auto name = std::ranges::find_first_of(given, learned);
    if (name != given.end())
      throw UsageError("{} {} is not how the task was learned; use {}", option, *name,
                       option_name("replace"));
  };
  refuse(option_name("ignore"), options.ignore, layout->numbers);
  refuse(option_name("ignore"), options.ignore, layout->choices);
  refuse(option_name("categorical"), options.choices, layout->numbers);
}

void ExampleBuilder::expect(Form form, const Place& place) {
  if (settled_ && form != layout().form)
    throw Error("{}: this row has {}, but the task takes {}; give it rows of that kind",
                place.str(), describe(form), describe(layout().form));
  if (form == Form::indexed && !(options_.ignore.empty() && options_.choices.empty()))
    throw UsageError("{}: {} and {} need named columns, and LIBSVM has none", place.str(),
                     option_name("ignore"), option_name("categorical"));
  layout().form = form;
  settled_ = true;
}

uint32_t ExampleBuilder::find_numbered_column(uint32_t number) {
  const uint32_t column = named_column(std::to_string(number));
  if (number < (1U << 22)) {
    if (number >= numbered_.size()) numbered_.resize(number + 1);
    numbered_[number] = column + 1;
  }
  return column;
}

// The values are damped counts, scaled to length 1 so that a long text does not outweigh the rest.
void ExampleBuilder::add_words(const std::string& field, std::string_view text) {
  const std::string folded = case_folded(text);
  std::map<std::string_view, double> words;
  for (std::string_view rest = folded; !rest.empty();) {
    const size_t size = word_bytes(rest);
    if (size > 0) ++words[rest.substr(0, size)];
    rest.remove_prefix(size > 0 ? size : first_character(rest).size);
  }
  double squares = 0;
  for (auto& [word, value] : words) {
    value = 1 + std::log(value);
    squares += value * value;
  }
  for (const auto& [word, value] : words)
    add_value(named_column(field + ':' + std::string(word)), value / std::sqrt(squares));
}

void ExampleBuilder::add_text(std::string text) {
  text_bytes_ += text.size();
  examples_.texts.push_back(std::move(text));
}

void ExampleBuilder::end_row(const Place& place, std::span<const std::string_view> labels) {
  if (needs_labels()) examples_.labels.push_back(labeller_.class_of(place, labels, examples_));
  if (!examples_.is_text()) examples_.table.rows.end_row();
  ++rows_;
  if (examples_.table.rows.entries.size() > kMostValues || text_bytes_ > kMostTextBytes)
    throw Error("{}: a task takes at most {} million values or {} MiB of text; learn from a sample",
                place.str(), kMostValues / 1'000'000, kMostTextBytes >> 20);
}

void ExampleBuilder::abandon_row() {
  SparseRows& rows = examples_.table.rows;
  rows.entries.resize(rows.ends.empty() ? 0 : rows.ends.back());
  if (examples_.texts.size() > rows_) examples_.texts.pop_back();
}

Examples ExampleBuilder::take() {
  if (is_for_new_task_) layout().imputations = fit_imputations(examples_);
  impute(examples_, missing_);
  Examples taken = std::move(examples_);
  examples_ = {taken.layout, {}, {}, {}, {}};
  index_.emplace(examples_.table);
  numbered_.clear();
  rows_ = text_bytes_ = 0;
  return taken;
}

void ExampleBuilder::remark_on_missing(std::string_view inputs) {
  uint64_t total = 0;
  std::vector<std::string_view> columns;
  for (const auto& [column, count] : missing_) {
    total += count;
    columns.push_back(column);
  }
  if (total == 0) return;
  remarks_.about(inputs,
                 std::format("{} missing {}, in {}; the mean of the training rows stands in", total,
                             total == 1 ? "value" : "values", listed(columns)));
}

}  // namespace catena::tasks
