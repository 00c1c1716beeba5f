#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace catena::tasks {

// A small dense matrix, row by row.
struct Matrix {
  size_t rows = 0;
  size_t columns = 0;
  std::vector<double> values;

  Matrix() = default;
  Matrix(size_t rows, size_t columns) : rows(rows), columns(columns), values(rows * columns) {}

  std::span<double> operator[](size_t row) { return {values.data() + row * columns, columns}; }
  std::span<const double> operator[](size_t row) const {
    return {values.data() + row * columns, columns};
  }
};

Matrix product(const Matrix& left, const Matrix& right);

// These two take symmetric, positive definite matrices.
Matrix inverse_square_root(const Matrix& matrix);
// Replaces each row of `vectors` by matrix⁻¹ × it, and returns the logarithm of the determinant.
double solve_in_place(const Matrix& matrix, Matrix& vectors);

}  // namespace catena::tasks
