#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "engine/input/remarks.h"
#include "engine/tasks/examples/cells.h"
#include "engine/tasks/examples/example_input.h"
#include "engine/tasks/examples/labels.h"
#include "engine/tasks/examples/missing_values.h"

namespace catena::tasks {

// Collects rows from the parsers of the several formats.
class ExampleBuilder {
 public:
  // `layout` is that of the task which the rows are for, or null for a new task. `options` must
  // outlive this.
  ExampleBuilder(const ReadOptions& options, const Layout* layout, Labels labels);

  const ReadOptions& options() const { return options_; }
  Remarks& remarks() { return remarks_; }
  bool needs_labels() const { return labels_ == Labels::needed; }
  // Whether the form and the features are known, from the task or from earlier rows.
  bool settled() const { return settled_; }
  bool is_for_new_task() const { return is_for_new_task_; }
  Layout& layout() { return examples_.layout; }
  // Settles the form, or throws if it is settled otherwise.
  void expect(Form form, const Place& place);
  Labeller& labeller() { return labeller_; }

  // A column lasts until the next take().
  uint32_t named_column(const std::string& name) { return (*index_)[name]; }
  uint32_t numbered_column(uint32_t number) {
    return number < numbered_.size() && numbered_[number] != 0 ? numbered_[number] - 1
                                                               : find_numbered_column(number);
  }

  // `value` may be kMissing.
  void add_value(uint32_t column, float value) {
    if (value != 0) examples_.table.rows.entries.push_back({column, value});
  }
  // A text that stands beside other columns gives a column for each of its words.
  void add_words(const std::string& field, std::string_view text);
  // Of the row that has just ended.
  void add_id(std::string_view id) { examples_.ids.emplace_back(id); }
  void add_text(std::string text);
  // Throws BadRecord if the labels give no class. The row is then still open.
  void end_row(const Place& place, std::span<const std::string_view> labels);
  // Drops what has been added since the last row ended.
  void abandon_row();

  size_t rows() const { return rows_; }
  size_t bytes() const { return text_bytes_ + examples_.table.rows.entries.size() * sizeof(Entry); }
  // The rows so far, with their missing values replaced.
  Examples take();
  // Remarks on how many values were missing in all that has been taken. `inputs` names them.
  void remark_on_missing(std::string_view inputs);

 private:
  uint32_t find_numbered_column(uint32_t number);

  const ReadOptions& options_;
  Remarks remarks_{options_.input};
  Labeller labeller_;
  Labels labels_;
  bool settled_;
  bool is_for_new_task_;
  Examples examples_;
  std::optional<ColumnIndex> index_;
  std::vector<uint32_t> numbered_;  // 1 + the column, for the small numbers
  size_t rows_ = 0;
  size_t text_bytes_ = 0;
  std::map<std::string, uint64_t> missing_;  // by column
};

}  // namespace catena::tasks
