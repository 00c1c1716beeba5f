#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "engine/tasks/examples/examples.h"

// What the cells of a table, or the values of JSON records, stand for.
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

// `text` with ASCII in place of full-width digits, the minus sign and Unicode's spaces.
std::string in_plain_signs(std::string_view text);

// Whether the cell says that there is no value: empty, NA, n/a, null and the like.
bool is_missing(std::string_view cell);
// Also what was meant as a number, as "1,5" and "$3": taking those for names would go unseen.
bool resembles_number(std::string_view cell);

enum class ColumnKind { empty, number, choice, text };

// Judges a column by some of its cells.
class ColumnSample {
 public:
  // `cell` must outlive this.
  void add(std::string_view cell);
  ColumnKind kind() const;

 private:
  size_t numbers_ = 0;
  size_t others_ = 0;
  size_t words_ = 0;  // in the others
  bool has_prose_ = false;
  std::unordered_set<std::string_view> distinct_;
};

}  // namespace catena::tasks
