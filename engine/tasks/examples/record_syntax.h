#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engine/input/record_input.h"
#include "engine/tasks/examples/example_builder.h"
#include "engine/tasks/examples/record_fields.h"

namespace catena::tasks {

// Turns the records of one file into examples. For a new task it holds the first records back, to
// see what kind of values each column has.
class RecordParser {
 public:
  // `query` is the one that the records answer. It and `builder` must outlive this.
  RecordParser(ExampleBuilder& builder, const RecordQuery& query, Format format)
      : builder_(builder),
        query_(query),
        is_table_(format == Format::table),
        fields_(builder.options(), query) {}

  // Throws BadRecord, as RecordSink::record() may.
  void parse(const Record& record);
  // False if records have come, and none had the labels or none had what the task learns from.
  bool has_found() const {
    return !(label_.empty() && no_label_) && (has_features_ || !no_features_);
  }
  // Throws unless has_found().
  void check_found() const;
  // Parses the records held back, and does check_found().
  void finish();

 private:
  enum class Role { unused, label, text, number, choice };
  struct Use {
    Role role = Role::unused;
    uint32_t index = 0;  // of a number, its column; else its place in the layout's list
  };

  void hold(const Record& record);
  void parse_held();
  void add_row(const Record& record);
  void assign_roles(const Record& record);
  void find_label(const Place& place);
  void find_texts(const Record& record);
  void find_features(const Place& place);
  void use_field(const std::string& field, Use use);
  // For what a record lacks. A table has it in all rows or none.
  void put_off(std::optional<Error>& kept, Error error) const;
  float number(const Place& place, const std::string& name, std::string_view cell) const;

  ExampleBuilder& builder_;
  const RecordQuery& query_;
  bool is_table_;

  std::vector<Record> held_;
  std::deque<std::vector<Field>> held_fields_;
  std::deque<std::string> held_text_;
  size_t held_bytes_ = 0;

  // Of the last record:
  RecordFields fields_;
  std::vector<Use> uses_;    // one for each field
  std::vector<Use> absent_;  // the task's numbers and names that it lacks
  std::vector<std::string_view> labels_;
  size_t id_ = SIZE_MAX;  // the field that identifies it, if any

  std::string label_;
  bool has_features_ = false;
  bool took_only_column_ = false;  // for the text, which no field is named for
  std::optional<Error> no_label_;
  std::optional<Error> no_features_;
};

}  // namespace catena::tasks
