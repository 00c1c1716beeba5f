#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/input/record_input.h"
#include "engine/tasks/examples/example_input.h"

namespace catena::tasks {

// The fields that records must or may have. `layout` is that of their task, or null for a new one.
RecordQuery query_for_examples(const ReadOptions& options, const Layout* layout, Labels labels);

// The fields of a record, or of several, by name.
class RecordFields {
 public:
  struct Column {
    std::string field;
    std::string feature;  // the field's name; "x[2]" for the second field named x
    size_t wanted;
  };

  // `query` is the one that the records answer. Both must outlive this.
  RecordFields(const ReadOptions& options, const RecordQuery& query)
      : options_(options), query_(query) {}

  void assign(std::span<const Field> fields);
  // Adds the columns that are new. Returns each field's place among all.
  std::vector<size_t> merge(std::span<const Field> fields);
  bool are_those_of(std::span<const Field> fields) const;
  const std::vector<Column>& columns() const { return columns_; }

  // The field that is `name` in any case, or empty.
  std::string named(std::string_view name) const;
  // The field with the labels: the user's, else `learned`, else one with a usual name. Or empty.
  std::string label(std::string_view learned) const;
  // A row's number, which has no name in a file from pandas or R, says nothing about new rows.
  bool is_ignored(const Column& column) const;

  Error lack(const Place& place, std::string_view what, std::string_view remedy) const;
  Error lack_of_label(const Place& place) const;

 private:
  const ReadOptions& options_;
  const RecordQuery& query_;
  std::vector<Column> columns_;
  std::unordered_map<std::string, size_t> places_;  // by feature
};

bool has_name(const std::vector<std::string>& names, std::string_view name);

}  // namespace catena::tasks
