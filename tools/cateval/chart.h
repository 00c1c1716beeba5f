#pragma once

#include <string>
#include <vector>

// Charts as inline SVG, in a <figure> styled by html::page(). All texts are escaped here.
namespace catena::html {

struct Point {
  double x = 0;
  double y = 0;
};

struct Series {
  std::string name;
  std::vector<Point> points;  // in the order of x
};

enum class Scale { linear, percent, logarithmic };

// One or two series of values that are not negative.
struct Chart {
  std::string title;
  std::string unit;  // of y
  std::string x_name;
  std::vector<Series> series;
  Scale scale = Scale::linear;
};

// A dashed line across a chart, at x.
struct Mark {
  double x = 0;
  std::string name;
};

std::string line_chart(const Chart& chart, const std::vector<Mark>& marks = {});
// A point's x is the index of its label.
std::string bar_chart(const Chart& chart, const std::vector<std::string>& labels);

}  // namespace catena::html
