#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>

#include "engine/input/record_input.h"
#include "engine/tasks/examples/example_input.h"

namespace catena::tasks {

// Reads a number from the start of `text` and removes it. Empty unless there is one, finite and
// within kLargestValue.
inline std::optional<float> take_number(std::string_view& text) {
  const char* start = text.data() + (text.starts_with('+') && !text.starts_with("+-"));
  double value = 0;
  const auto [end, error] = std::from_chars(start, text.data() + text.size(), value);
  if (error != std::errc() || !(std::abs(value) <= kLargestValue)) return std::nullopt;
  text.remove_prefix(end - text.data());
  return static_cast<float>(value);
}

// Says why take_number() did not accept all of `text`.
std::string number_complaint(std::string_view text);
// `text` in quotes for a message, cut short if it is long.
std::string excerpt(std::string_view text);

// Collects rows from the parsers of the several formats.
class ExampleBuilder {
 public:
  ExampleBuilder(const ReadOptions& options, const Layout* layout, Labels labels);

  const ReadOptions& options() const { return options_; }
  bool needs_labels() const { return labels_ == Labels::needed; }
  // Whether the form and the features are known, from the task or from an earlier row.
  bool settled() const { return settled_; }
  // Whether the layout comes from the first row read, and not from a task.
  bool guessing() const { return guessing_; }
  Layout& layout() { return examples_.layout; }
  // Settles the form, or throws if it is settled otherwise.
  void expect(Form form, const Place& place);

  // A column lasts until the next take().
  uint32_t named_column(const std::string& name) { return (*index_)[name]; }
  uint32_t numbered_column(uint32_t number) {
    return number < numbered_.size() && numbered_[number] != 0 ? numbered_[number] - 1
                                                               : find_numbered_column(number);
  }

  void add_value(uint32_t column, float value) {
    if (value != 0) examples_.table.rows.entries.push_back({column, value});
  }
  void add_id(std::string_view id) { examples_.ids.emplace_back(id); }
  void add_text(std::string text);
  void end_row(const Place& place, std::span<const std::string_view> labels);

  size_t rows() const { return examples_.size(); }
  size_t bytes() const { return text_bytes_ + examples_.table.rows.entries.size() * sizeof(Entry); }
  Examples take();

 private:
  uint32_t find_numbered_column(uint32_t number);
  uint32_t class_of(const Place& place, std::span<const std::string_view> labels);

  const ReadOptions& options_;
  Labels labels_;
  bool settled_;
  bool guessing_;
  Examples examples_;
  std::optional<ColumnIndex> index_;
  std::vector<uint32_t> numbered_;  // 1 + the column, for the small numbers
  size_t text_bytes_ = 0;
};

}  // namespace catena::tasks
