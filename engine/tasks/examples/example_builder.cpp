#include "engine/tasks/examples/example_builder.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

#include "store/error.h"
#include "store/names.h"

namespace catena::tasks {

std::string number_complaint(std::string_view text) {
  if (text.empty()) return "the value is missing";
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end()) return excerpt(text) + " is not a number";
  if (!std::isfinite(value)) return excerpt(text) + " is not a finite number";
  return std::format("{} is out of range (the limit is ±{:g})", excerpt(text), kLargestValue);
}

std::string excerpt(std::string_view text) {
  constexpr size_t kShown = 40;
  const size_t shown = std::min(kShown, text.find('\0'));  // a NUL would end the message
  return std::format("\"{}{}\"", text.substr(0, shown), text.size() > shown ? "..." : "");
}

ExampleBuilder::ExampleBuilder(const ReadOptions& options, const Layout* layout, Labels labels)
    : options_(options),
      labels_(labels),
      settled_(layout != nullptr),
      guessing_(!settled_),
      index_(examples_.table) {
  if (layout == nullptr) {
    examples_.layout.positive = options.positive;
    return;
  }
  examples_.layout = *layout;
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

void ExampleBuilder::add_text(std::string text) {
  text_bytes_ += text.size();
  examples_.texts.push_back(std::move(text));
}

void ExampleBuilder::end_row(const Place& place, std::span<const std::string_view> labels) {
  if (!examples_.is_text()) examples_.table.rows.end_row();
  if (needs_labels()) examples_.labels.push_back(class_of(place, labels));
  if (examples_.table.rows.entries.size() > kMostValues || text_bytes_ > kMostTextBytes)
    throw Error("{}: a task takes at most {} million values or {} MiB of text; learn from a sample",
                place.str(), kMostValues / 1'000'000, kMostTextBytes >> 20);
}

uint32_t ExampleBuilder::class_of(const Place& place, std::span<const std::string_view> labels) {
  // Beside texts, "nan" is also the code of a language.
  for (const std::string_view label : labels)
    if (label == "NaN" || (label == "nan" && !examples_.is_text()))
      throw Error("{}: the label is NaN; correct it or remove the row", place.str());
  const std::string& positive = layout().positive;
  if (!positive.empty()) {
    const bool has = std::ranges::any_of(labels, [&](auto l) { return same_label(l, positive); });
    return examples_.classes.id(has ? positive : "not " + positive);
  }
  if (labels.empty() || labels[0].empty())
    throw Error("{}: the row has no label; give it one or remove it", place.str());
  if (labels.size() > 1)
    throw Error("{}: the row has {} labels; learn a task for each label, with {} LABEL",
                place.str(), labels.size(), option_name("positive"));
  const uint32_t id = examples_.classes.id(labels[0]);
  if (id >= kMostClasses)
    throw Error("{}: {} makes more than {} different labels; check that these are the classes",
                place.str(), excerpt(labels[0]), kMostClasses);
  return id;
}

Examples ExampleBuilder::take() {
  Examples taken = std::move(examples_);
  examples_ = {taken.layout, {}, {}, {}, {}};
  index_.emplace(examples_.table);
  numbered_.clear();
  text_bytes_ = 0;
  return taken;
}

}  // namespace catena::tasks
