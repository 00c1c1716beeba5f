#include "engine/tasks/examples/examples.h"

#include <algorithm>
#include <charconv>

#include "engine/text/unicode.h"

namespace catena::tasks {
namespace {

// "+1", "1" and "1.0" give "1". Codes such as "01" and "1.10" stay as they are.
std::string canonical(std::string_view label) {
  std::string_view digits = label;
  if (digits.starts_with('+')) digits.remove_prefix(1);
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), whole);
  const std::string_view integer(digits.begin(), end), tail(end, digits.end());
  const bool zeros = tail.starts_with('.') && tail.find_first_not_of('0', 1) == tail.npos;
  const bool is_whole = error == std::errc() && (tail.empty() || zeros);
  return normalised(is_whole ? integer : label);
}

}  // namespace

std::string_view describe(Form form) {
  if (form == Form::text) return "text";
  return form == Form::columns ? "named columns" : "numbered columns";
}

bool same_label(std::string_view left, std::string_view right) {
  return canonical(left) == canonical(right);
}

uint32_t Classes::id(std::string_view label) {
  const auto [place, added] = ids_.try_emplace(canonical(label), names_.size());
  if (added) names_.emplace_back(label);
  return place->second;
}

Examples Examples::select(std::span<const uint32_t> rows) const {
  Examples chosen{layout, {}, {}, classes, {}};
  for (const uint32_t row : rows) {
    chosen.labels.push_back(labels[row]);
    if (!texts.empty()) chosen.texts.push_back(texts[row]);
  }
  if (table.rows.size() == 0) return chosen;

  chosen.table.rows = table.rows.select(rows);
  chosen.table.rows.width = 0;
  std::vector<uint32_t> columns(table.names.size(), UINT32_MAX);
  for (Entry& entry : chosen.table.rows.entries) {
    uint32_t& column = columns[entry.column];
    if (column == UINT32_MAX) column = chosen.table.add_column(table.names[entry.column]);
    entry.column = column;
  }
  return chosen;
}

void Examples::append(const Examples& more) {
  std::vector<uint32_t> ids, columns;
  for (const std::string& name : more.classes.names()) ids.push_back(classes.id(name));
  for (const uint32_t label : more.labels) labels.push_back(ids[label]);
  texts.insert(texts.end(), more.texts.begin(), more.texts.end());

  ColumnIndex index(table);
  for (const std::string& name : more.table.names) columns.push_back(index[name]);
  for (size_t row = 0; row < more.table.rows.size(); ++row) {
    for (const Entry entry : more.table.rows[row])
      table.rows.entries.push_back({columns[entry.column], entry.value});
    table.rows.end_row();
  }
}

std::vector<std::vector<uint32_t>> Examples::rows_by_class() const {
  std::vector<std::vector<uint32_t>> rows(classes.size());
  for (uint32_t row = 0; row < labels.size(); ++row) rows[labels[row]].push_back(row);
  return rows;
}

std::vector<uint32_t> Examples::sample(size_t most) const {
  std::vector<uint32_t> chosen;
  for (const std::vector<uint32_t>& rows : rows_by_class()) {
    const size_t count = std::min(most, rows.size());
    for (size_t i = 0; i < count; ++i) chosen.push_back(rows[i * rows.size() / count]);
  }
  return chosen;
}

}  // namespace catena::tasks
