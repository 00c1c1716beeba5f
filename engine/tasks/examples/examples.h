#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/examples/table.h"

namespace catena::tasks {

inline constexpr size_t kMostClasses = 1000;
inline constexpr size_t kMostValues = 250'000'000;  // that are not zero, in one task
inline constexpr size_t kMostTextBytes = size_t{1} << 30;
// Squares of larger values would overflow the kernels' single precision.
inline constexpr float kLargestValue = 1e15F;

enum class Form {
  indexed,  // LIBSVM: columns are numbered, and one that is left out is zero
  columns,  // named fields: numbers, names and texts
  text,
};

std::string_view describe(Form form);

// What stands in for a missing number.
struct Imputation {
  float value = 0;
  float indicator = 0;  // unless 0, the value of a further column, NAME=missing, in such rows
};

// How a task's files are to be read. Settled by its first rows and kept with it.
struct Layout {
  Form form = Form::indexed;
  std::string label;  // the field that holds it; empty if the task came from lines
  // Likewise the fields with text. Beside other columns, each gives a column FIELD:WORD for each
  // word.
  std::vector<std::string> texts;
  std::string positive;  // if set, the task is this label against all others
  std::vector<std::string> numbers;
  std::vector<std::string> choices;  // fields that give a 0-or-1 column for each of their values
  std::map<std::string, Imputation> imputations{};  // by column; without one, missing is 0
};

// Labels as the user first spelled them. Those that are the same number, as 1 and +1, are one.
class Classes {
 public:
  size_t size() const { return names_.size(); }
  const std::vector<std::string>& names() const { return names_; }
  const std::string& operator[](size_t id) const { return names_[id]; }

  // Adds the label if it is new.
  uint32_t id(std::string_view label);

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, uint32_t> ids_;
};

bool same_label(std::string_view left, std::string_view right);

struct Examples {
  Layout layout;
  Table table;                     // of texts: their features, once counted
  std::vector<std::string> texts;  // one a row, or none; rows of columns may have them too
  Classes classes;
  std::vector<uint32_t> labels;    // empty if they were not asked for
  std::vector<std::string> ids{};  // as read, if asked for; select() and append() drop them

  bool is_text() const { return layout.form == Form::text; }
  size_t size() const { return is_text() ? texts.size() : table.rows.size(); }

  // Keeps every class, and only the columns in use.
  Examples select(std::span<const uint32_t> rows) const;
  // Matches columns and classes by name.
  void append(const Examples& more);

  std::vector<std::vector<uint32_t>> rows_by_class() const;
  // Up to `most` rows of each class, evenly spaced, class after class.
  std::vector<uint32_t> sample(size_t most) const;
};

}  // namespace catena::tasks
