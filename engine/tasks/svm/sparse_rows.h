#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace catena::tasks {

struct Entry {
  uint32_t column;
  float value;
};

// A row names each column at most once, in any order.
using Row = std::span<const Entry>;

// Rows of numbers with the zeros left out. To add a row, push its entries and call end_row().
struct SparseRows {
  uint32_t width = 0;  // above every column
  std::vector<Entry> entries;
  std::vector<size_t> ends;

  size_t size() const { return ends.size(); }
  Row operator[](size_t row) const {
    return {entries.data() + (row == 0 ? 0 : ends[row - 1]), entries.data() + ends[row]};
  }
  double density() const { return entries.size() / (1.0 * size() * width + 1e-9); }

  void end_row() { ends.push_back(entries.size()); }
  void add(Row row) {
    entries.insert(entries.end(), row.begin(), row.end());
    end_row();
  }
  void add_dense(std::span<const double> values) {
    for (uint32_t column = 0; column < values.size(); ++column)
      if (values[column] != 0) entries.push_back({column, static_cast<float>(values[column])});
    end_row();
  }

  SparseRows select(std::span<const uint32_t> rows) const {
    SparseRows chosen;
    chosen.width = width;
    size_t total = 0;
    for (const uint32_t row : rows) total += (*this)[row].size();
    chosen.entries.reserve(total);
    for (const uint32_t row : rows) chosen.add((*this)[row]);
    return chosen;
  }
};

inline double squared_norm(Row row) {
  double sum = 0;
  for (const Entry entry : row) sum += double{entry.value} * entry.value;
  return sum;
}

// 0, 1, ... count - 1.
inline std::vector<uint32_t> first_rows(size_t count) {
  std::vector<uint32_t> rows(count);
  for (uint32_t row = 0; row < count; ++row) rows[row] = row;
  return rows;
}

}  // namespace catena::tasks
