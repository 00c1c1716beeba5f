#pragma once

#include <string>
#include <string_view>
#include <vector>

// Charts as a <figure> with inline SVG, which is both HTML and XHTML and needs no script. They take
// the width of their box, and their lettering keeps its size. All texts are escaped here.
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
struct Divider {
  double x = 0;
  std::string name;
};

// The CSS for them, and for a grid of them with the class "charts". The page gives the colours
// --card, --faint and --line, and --s0 and --s1 for the two series.
std::string_view chart_style();

std::string line_chart(const Chart& chart, const std::vector<Divider>& dividers = {});
// A point's x is the index of its label.
std::string bar_chart(const Chart& chart, const std::vector<std::string>& labels);

}  // namespace catena::html
