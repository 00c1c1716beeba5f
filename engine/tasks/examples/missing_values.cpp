#include "engine/tasks/examples/missing_values.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

namespace catena::tasks {
namespace {

struct ColumnSums {
  double sum = 0;
  double squares = 0;
  size_t nonzeros = 0;
  size_t missing = 0;
  std::vector<uint32_t> missing_by_class{};
};

// Pearson's chi-squared test, at a level of about 1%.
bool depends_on_class(const ColumnSums& column, const std::vector<uint32_t>& class_rows,
                      size_t rows) {
  const double rate = static_cast<double>(column.missing) / rows;
  double statistic = 0;
  for (size_t label = 0; label < class_rows.size(); ++label) {
    const double expected = rate * class_rows[label];
    statistic +=
        std::pow(column.missing_by_class[label] - expected, 2) / (expected * (1 - rate) + 1e-9);
  }
  const double freedom = class_rows.size() - 1.0;
  return statistic > freedom + 4 * std::sqrt(2 * freedom);
}

}  // namespace

std::map<std::string, Imputation> fit_imputations(const Examples& examples) {
  const SparseRows& rows = examples.table.rows;
  std::vector<ColumnSums> columns(rows.width);
  std::vector<uint32_t> class_rows(examples.classes.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    ++class_rows[examples.labels[row]];
    for (const Entry entry : rows[row]) {
      ColumnSums& column = columns[entry.column];
      if (std::isnan(entry.value)) {
        ++column.missing;
        column.missing_by_class.resize(class_rows.size());
        ++column.missing_by_class[examples.labels[row]];
      } else {
        column.sum += entry.value;
        column.squares += double{entry.value} * entry.value;
        ++column.nonzeros;
      }
    }
  }

  const std::set<std::string_view> named(examples.layout.numbers.begin(),
                                         examples.layout.numbers.end());
  std::map<std::string, Imputation> imputations;
  for (size_t i = 0; i < columns.size(); ++i) {
    const ColumnSums& column = columns[i];
    // Numbered columns can be millions, and zero is the best guess for a sparse one.
    const bool is_dense =
        examples.layout.form == Form::indexed && 2 * column.nonzeros > rows.size();
    if (!is_dense && column.missing == 0 && !named.contains(examples.table.names[i])) continue;
    const double present = std::max<size_t>(rows.size() - column.missing, 1);
    const double mean = column.sum / present;
    const double deviation = std::sqrt(std::max(column.squares / present - mean * mean, 0.0));
    const bool tells = column.missing > 0 && depends_on_class(column, class_rows, rows.size());
    const double indicator = deviation > 1e-6 * std::abs(mean) ? 2 * deviation : 1;
    imputations[examples.table.names[i]] = {static_cast<float>(mean),
                                            tells ? static_cast<float>(indicator) : 0};
  }
  return imputations;
}

void impute(Examples& examples, std::map<std::string, uint64_t>& counts) {
  Table& table = examples.table;
  const auto is_missing = [](const Entry& entry) { return std::isnan(entry.value); };
  if (std::ranges::none_of(table.rows.entries, is_missing)) return;

  ColumnIndex index(table);
  SparseRows filled;
  filled.entries.reserve(table.rows.entries.size());
  for (size_t row = 0; row < table.rows.size(); ++row) {
    for (const Entry entry : table.rows[row]) {
      if (!is_missing(entry)) {
        filled.entries.push_back(entry);
        continue;
      }
      const std::string name = table.names[entry.column];
      ++counts[name];
      const auto found = examples.layout.imputations.find(name);
      if (found == examples.layout.imputations.end()) continue;
      const auto [value, indicator] = found->second;
      if (value != 0) filled.entries.push_back({entry.column, value});
      if (indicator != 0) filled.entries.push_back({index[name + "=missing"], indicator});
    }
    filled.end_row();
  }
  filled.width = table.rows.width;
  table.rows = std::move(filled);
}

}  // namespace catena::tasks
