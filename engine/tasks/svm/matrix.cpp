#include "engine/tasks/svm/matrix.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace catena::tasks {
namespace {

using Dense = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Dense> view(const Matrix& matrix) {
  return {matrix.values.data(), Eigen::Index(matrix.rows), Eigen::Index(matrix.columns)};
}

}  // namespace

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result(left.rows, right.columns);
  Eigen::Map<Dense>(result.values.data(), result.rows, result.columns).noalias() =
      view(left) * view(right);
  return result;
}

// The Newton-Schulz iteration, which needs nothing but products.
Matrix inverse_square_root(const Matrix& matrix) {
  const double norm = view(matrix).norm();
  Matrix root = matrix, inverse(matrix.rows, matrix.rows);
  for (double& value : root.values) value /= norm;
  for (size_t i = 0; i < matrix.rows; ++i) inverse[i][i] = 1;
  for (double error = 1; error > 1e-12 * matrix.rows;) {
    Matrix step = product(inverse, root);
    error = matrix.rows - view(step).trace();
    for (double& value : step.values) value *= -0.5;
    for (size_t i = 0; i < matrix.rows; ++i) step[i][i] += 1.5;
    root = product(root, step);
    inverse = product(step, inverse);
  }
  for (double& value : inverse.values) value /= std::sqrt(norm);
  return inverse;
}

double solve_in_place(const Matrix& matrix, Matrix& vectors) {
  const Eigen::LLT<Dense> factor(view(matrix));
  for (size_t row = 0; row < vectors.rows; ++row) {
    Eigen::Map<Eigen::VectorXd> unknown(vectors[row].data(), vectors.columns);
    factor.solveInPlace(unknown);
  }
  return 2 * factor.matrixLLT().diagonal().array().log().sum();
}

}  // namespace catena::tasks
