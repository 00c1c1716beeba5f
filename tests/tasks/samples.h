#pragma once

#include <format>
#include <functional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "store/strings.h"

// Seeded data for the tests of tasks.
namespace catena::test {

using Point = std::vector<double>;
using Rule = std::function<std::string(const Point&)>;

inline std::vector<Point> normal_points(size_t count, size_t width, uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::vector<Point> points(count, Point(width));
  for (Point& point : points)
    for (double& value : point) value = static_cast<float>(normal(random));
  return points;
}

// Labels by the side of a plane through the first two columns.
inline Rule side_of(double first, double second) {
  return
      [=](const Point& point) { return first * point[0] + second * point[1] > 0 ? "up" : "down"; };
}

inline std::string as_libsvm(std::span<const Point> points, const Rule& rule) {
  std::string lines;
  for (const Point& point : points) {
    lines += rule(point);
    for (size_t i = 0; i < point.size(); ++i) lines += std::format(" {}:{}", i + 1, point[i]);
    lines += '\n';
  }
  return lines;
}

// The columns are x1, x2, ... and then the label.
inline std::string as_csv(std::span<const Point> points, const Rule& rule) {
  std::string lines;
  for (size_t i = 0; i < points[0].size(); ++i) lines += std::format("x{},", i + 1);
  lines += "label\n";
  for (const Point& point : points)
    lines += std::format("{},{}\n", joined(point, ","), rule(point));
  return lines;
}

// fastText lines, the topics in turn. Each has two of its topic's 40 words among common ones.
inline std::string topic_lines(const std::vector<std::string>& topics, size_t count,
                               uint32_t seed) {
  std::mt19937 random(seed);
  std::string lines;
  for (size_t line = 0; line < count; ++line) {
    const std::string& topic = topics[line % topics.size()];
    lines += "__label__" + topic;
    for (size_t word = 0; word < 10; ++word) {
      const std::string stem = word % 5 == 2 ? topic : "common";
      lines += std::format(" {}{}", stem, random() % 40);
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace catena::test
