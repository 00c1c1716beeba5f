#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/tasks/svm/sparse_rows.h"

namespace catena::tasks {

// Rows whose columns have names. Tables and hypotheses meet by name, never by position.
struct Table {
  std::vector<std::string> names;
  SparseRows rows;

  uint32_t add_column(std::string name) {
    names.push_back(std::move(name));
    return rows.width++;
  }
};

// Finds a table's columns by name, and adds those it lacks. The table must outlive it.
class ColumnIndex {
 public:
  explicit ColumnIndex(Table& table) : table_(table) {
    for (uint32_t column = 0; column < table.names.size(); ++column)
      columns_.emplace(table.names[column], column);
  }

  uint32_t operator[](const std::string& name) {
    const auto [place, added] = columns_.try_emplace(name, table_.names.size());
    if (added) table_.add_column(name);
    return place->second;
  }

 private:
  Table& table_;
  std::unordered_map<std::string, uint32_t> columns_;
};

}  // namespace catena::tasks
