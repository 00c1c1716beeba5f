#include <hwy/targets.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <map>

#include "engine/tasks/hypothesis/confusion.h"
#include "engine/tasks/transfer/methods.h"
#include "tests/tasks/samples.h"

using namespace catena::tasks;
using namespace catena::test;

namespace {

SparseRows rows_of(const std::vector<Point>& points) {
  SparseRows rows;
  rows.width = points[0].size();
  for (const Point& point : points) rows.add_dense(point);
  return rows;
}

double plain_kernel(Kernel kernel, const Point& a, const Point& b) {
  double product = 0, distance = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    product += a[i] * b[i];
    distance += (a[i] - b[i]) * (a[i] - b[i]);
  }
  return kernel.type == KernelType::linear ? product : std::exp(-kernel.gamma * distance);
}

template <class Job>
void on_every_target(Job job) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    INFO(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    job();
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Noisy labels, and a bound and a margin of its own for each row.
Problem random_problem(const std::vector<Point>& points, Kernel kernel, uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  Problem problem{kernel, {}, {}, {}, std::vector(points.size(), 0.0)};
  for (const Point& point : points) {
    problem.signs.push_back(point[0] + unit(random) > 0.8 ? 1 : -1);
    problem.bounds.push_back(0.1 + 3 * unit(random));
    problem.margins.push_back(0.5 + unit(random));
  }
  return problem;
}

// A feasible dual point is optimal if the primal objective of its machine meets its own.
void check_optimal(const std::vector<Point>& points, const Problem& problem,
                   const Solution& solution) {
  double squared_length = 0, gain = 0, loss = 0, imbalance = 0;
  bool within_bounds = true;
  for (size_t i = 0; i < points.size(); ++i) {
    double output = 0;
    for (size_t j = 0; j < points.size(); ++j)
      if (solution.alphas[j] != 0)
        output += solution.alphas[j] * problem.signs[j] *
                  plain_kernel(problem.kernel, points[i], points[j]);
    const double alpha = solution.alphas[i], sign = problem.signs[i];
    within_bounds &= alpha >= 0 && alpha <= problem.bounds[i];
    squared_length += alpha * sign * output;
    gain += alpha * problem.margins[i];
    imbalance += alpha * sign;
    loss += problem.bounds[i] * std::max(0.0, problem.margins[i] - sign * (output + solution.bias));
  }
  CHECK(solution.converged);
  CHECK(within_bounds);
  CHECK(std::abs(imbalance) < 1e-3);
  CHECK(solution.objective == Approx(squared_length / 2 - gain).epsilon(1e-5));
  CHECK(-solution.objective == Approx(squared_length / 2 + loss).epsilon(1e-3));
}

// One column, named x; labels are single letters.
Examples on_a_line(const std::vector<double>& places, std::string_view labels) {
  Examples examples;
  examples.table.add_column("x");
  for (size_t i = 0; i < places.size(); ++i) {
    examples.table.rows.add_dense({&places[i], 1});
    examples.labels.push_back(examples.classes.id(labels.substr(i, 1)));
  }
  return examples;
}

SourceTask source_task(const std::string& name, Examples examples,
                       const std::vector<double>& alphas) {
  Dual dual{{0, 1}, {}};
  for (uint32_t row = 0; row < alphas.size(); ++row)
    if (alphas[row] > 0) dual.vectors.push_back({row, alphas[row], false});
  return {name, nullptr, {std::move(examples), {dual}}};
}

std::map<std::string, float> features_of(const TextFeatures& features, const std::string& text) {
  const Table table = features.count({&text, 1});
  std::map<std::string, float> values;
  for (const Entry entry : table.rows[0]) values[table.names[entry.column]] = entry.value;
  return values;
}

}  // namespace

TEST_CASE("kernel rows are those of the plain formula", "[tasks]") {
  // Narrow, wide, far from the origin, and sparse rows each take another path.
  const auto [width, offset, kept] =
      GENERATE(table<size_t, double, size_t>({{3, 0, 1}, {70, 0, 1}, {70, 4096, 1}, {300, 0, 30}}));
  std::vector<Point> points = normal_points(71, width, 1);
  for (size_t row = 0; row < points.size(); ++row)
    for (size_t i = 0; i < width; ++i)
      points[row][i] = (i + row) % kept == 0 ? static_cast<float>(points[row][i] + offset) : 0;

  for (const Kernel kernel : {Kernel{KernelType::linear, 0}, Kernel{KernelType::rbf, 0.02}}) {
    on_every_target([&] {
      const Matrix gram = gram_matrix(kernel, rows_of(points));
      double worst = 0;
      for (size_t i = 0; i < points.size(); ++i)
        for (size_t j = 0; j < points.size(); ++j)
          worst =
              std::max(worst, std::abs(gram[i][j] - plain_kernel(kernel, points[i], points[j])) /
                                  plain_kernel(kernel, points[i], points[i]));
      CHECK(worst < 1e-5);
    });
  }
}

TEST_CASE("both solvers close the duality gap", "[tasks]") {
  const uint32_t seed = GENERATE(1, 2, 3);
  const std::vector<Point> points = normal_points(100 + 70 * seed, seed == 2 ? 70 : 4, seed);
  const SparseRows rows = rows_of(points);
  const Problem rbf = random_problem(points, {KernelType::rbf, 0.1}, seed);
  const Problem linear = random_problem(points, {}, seed);
  SolverOptions tight;
  tight.tolerance = 1e-4;
  on_every_target([&] { check_optimal(points, rbf, solve_by_pairs(rows, rbf, tight)); });
  check_optimal(points, linear, solve_by_pairs(rows, linear, tight));
  check_optimal(points, linear, solve_by_descent(rows, linear, tight));
}

TEST_CASE("the cache's size and the start do not change the optimum", "[tasks]") {
  const std::vector<Point> points = normal_points(500, 64, 4);
  const SparseRows rows = rows_of(points);
  Problem problem = random_problem(points, {KernelType::rbf, 0.02}, 4);
  const Solution cold = solve(rows, problem, {});
  REQUIRE(cold.iterations > 500);  // so that rows were set aside

  SolverOptions cramped;
  cramped.cache_bytes = GENERATE(0, 30'000);
  CHECK(solve(rows, problem, cramped).objective == Approx(cold.objective).epsilon(1e-6));
  problem.start = cold.alphas;
  CHECK(solve(rows, problem, cramped).iterations < cold.iterations / 20);
  problem.start.assign(points.size(), 100);
  check_optimal(points, problem, solve(rows, problem, cramped));
}

TEST_CASE("the solvers end on rows that are all the same", "[tasks]") {
  const std::vector<Point> points(6, Point{GENERATE(0.0, 1.0), 0});
  const Problem problem{
      {}, {1, 1, -1, -1, -1, -1}, std::vector(6, 1.0), std::vector(6, 1.0), std::vector(6, 0.0)};
  CHECK(solve_by_pairs(rows_of(points), problem, {}).objective == Approx(-4));
  CHECK(solve_by_descent(rows_of(points), problem, {}).objective == Approx(-4).epsilon(1e-3));
}

TEST_CASE("selective transfer raises bounds by equation 1", "[tasks]") {
  const Examples examples = on_a_line({1, 4, -1, -4}, "aabb");
  const std::vector<SourceTask> tasks{
      // The row at 1.1 is the nearest to the target's first, but is no support vector.
      source_task("near", on_a_line({1, 2, 3, 4, 1.1, -1, -4}, "aaaaabb"), {1, 2, 4, 8, 0, 16, 32}),
      source_task("half", on_a_line({1, 4, -90, -91}, "aabb"), {64, 128, 1, 1}),
      source_task("far", on_a_line({90, 91, -90, -91}, "aabb"), {1, 1, 1, 1})};
  const FeatureSpace space = fit_space(examples, false);
  const SparseRows rows = space.project(examples.table);
  const Settings settings{{}, 1e-3};
  const auto [extra, notes] =
      transfer_selectively({examples, space, rows, settings, {}}, tasks, 0.4);

  CHECK(extra[0] == Approx(2.0 / 3 * (1 + 2 + 4 + 64 + 128)));
  CHECK(extra[1] == Approx(2.0 / 3 * (2 + 4 + 8 + 64 + 128)));
  CHECK(extra[2] == Approx(1.0 / 3 * (16 + 32)));
  CHECK(notes[0].rows == 4);
  CHECK(notes[0].support_vectors == 6);
  CHECK(notes[1].rows == 2);
  CHECK_THAT(notes[2].passed_over, Catch::Contains("divergence"));

  FitHints hints;
  CHECK(fit(examples, rows, settings, hints, {}).duals[0].vectors[0].alpha == Approx(1e-3));
  hints.extra_bounds = extra;
  CHECK(fit(examples, rows, settings, hints, {}).duals[0].vectors[0].alpha == Approx(0.5));
}

TEST_CASE("the divergence is that of two normals, in any order of rows", "[tasks]") {
  const std::vector<Spread> narrow{{0, 1, 1}}, moved{{2, 1, 1}};
  CHECK(divergence(narrow, narrow) == Approx(0).margin(1e-12));
  CHECK(divergence(narrow, moved) == Approx(4 / (2 * 1.1)));

  const SparseRows rows = rows_of(normal_points(50, 5, 1)),
                   other = rows_of(normal_points(50, 5, 2));
  std::vector<uint32_t> order = first_rows(50);
  const std::vector<Spread> to = column_spreads(other, order);
  const double before = divergence(column_spreads(rows, order), to);
  std::shuffle(order.begin(), order.end(), std::mt19937(3));
  CHECK(before > 0);
  CHECK(divergence(column_spreads(rows, order), to) == Approx(before).epsilon(1e-12));
}

TEST_CASE("the inverse square root squares to the inverse", "[tasks]") {
  Matrix matrix = gram_matrix({}, rows_of(normal_points(12, 3, 5)));
  for (size_t i = 0; i < matrix.rows; ++i) matrix[i][i] += 1;
  const Matrix root = inverse_square_root(matrix), one = product(product(root, matrix), root);
  for (size_t i = 0; i < one.values.size(); ++i)
    CHECK(one.values[i] == Approx(i % 13 == 0 ? 1 : 0).margin(1e-9));
}

TEST_CASE("words are folded, and unspaced scripts are cut into characters and pairs", "[tasks]") {
  const std::map<std::string, float> expected{
      {"wété", 1 + std::log(2.0F)}, {"wa1", 1}, {"w€", 1}, {"w東", 1}, {"w京", 1}, {"w東京", 1}};
  CHECK(features_of({}, "ÉTÉ, e\u0301té: A１€ 東京。") == expected);
}

TEST_CASE("a word with apostrophes or underscores counts as itself and as its parts", "[tasks]") {
  const std::map<std::string, float> expected{{"wdon't", 1}, {"wdon", 1},     {"wt", 1},
                                              {"wa_b", 1},   {"wa", 1},       {"wb", 1},
                                              {"wso", 1},    {"wcaf\xe9s", 1}};
  CHECK(features_of({}, "Don't a_b 'so' __ caf\xe9s") == expected);
}

TEST_CASE("every occurrence of every category is counted", "[tasks]") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const auto letters = [&](size_t count) {
    std::string text;
    while (text.size() < count) text += std::string_view(".,\0", 3)[random() % 3];
    return text;
  };
  const std::string text = letters(400);
  TextFeatures features;
  std::map<std::string, float> expected;
  for (int i = 0; i < 200; ++i) {
    const std::string category = letters(1 + random() % 7);
    features.add_category(category);
    float count = 0;
    for (size_t at = 0; at < text.size(); ++at)
      count += text.substr(at).starts_with(category) ? 1 : 0;
    if (count > 0) expected[kCategoryPrefix + category] = 1 + std::log(count);
  }
  CHECK(features_of(features, text) == expected);
}

TEST_CASE("a column unknown to a plain space still counts in distances", "[tasks]") {
  Table table;
  table.add_column("new");
  table.add_column("x");
  table.rows.add_dense(std::vector{3.0, 4.0});
  const Examples examples = on_a_line({1, 3}, "ab");
  CHECK(squared_norm(fit_space(examples, false).project(table)[0]) == Approx(25));
  CHECK(squared_norm(fit_space(examples, true).project(table)[0]) == Approx(4));  // (4 - 2) / 1
}

TEST_CASE("a confusion table gives the usual measures", "[tasks]") {
  Classes classes;
  classes.id("+1");
  classes.id("-1");
  Confusion confusion(classes);
  for (const char* truth : {"1", "1.0", "+1", "-1"}) confusion.add(truth, 0);
  for (const char* truth : {"-1", "01"}) confusion.add(truth, 1);
  CHECK(confusion.classes().names() == std::vector<std::string>{"+1", "-1", "01"});
  CHECK(confusion.accuracy() == Approx(4.0 / 6));
  CHECK(confusion.balanced_accuracy() == Approx((1 + 0.5 + 0) / 3));
  CHECK(confusion.precision(0) == Approx(0.75));
  CHECK(confusion.macro_f1() == Approx((6.0 / 7 + 0.5 + 0) / 3));
}
