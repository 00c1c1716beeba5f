#include "tools/cateval/chart.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "tools/cateval/html.h"
#include "tools/cli/output.h"

namespace catena::html {
namespace {

// The drawing, and the plot inside it.
constexpr double kWidth = 480, kHeight = 250;
constexpr double kLeft = 40, kRight = kWidth - 14, kTop = 16, kBottom = kHeight - 40;
constexpr double kLetterWidth = 6.6;
constexpr double kValueWidth = 6 * kLetterWidth;
constexpr double kWidestBar = 56;
constexpr double kMostDecades = 8;
constexpr size_t kMostPoints = 400;
constexpr size_t kMostDots = 24;

// 2500000 as "2.5M".
std::string compact(double value) {
  for (const auto& [size, letter] : {std::pair{1e12, 'T'}, {1e9, 'G'}, {1e6, 'M'}, {1e3, 'k'}})
    if (value >= size) return std::format("{:.3g}{}", value / size, letter);
  return std::format("{:.3g}", value);
}

std::string in_full(double value, Scale scale) {
  if (scale == Scale::percent) return std::format("{:.1f}%", 100 * value);
  return value == std::floor(value) ? with_commas(value) : std::format("{:.3f}", value);
}

// Maps values from 0 to `most` onto the stretch from `from` to `to`, with round ticks.
class Axis {
 public:
  Axis(double most, Scale scale, double from, double to) : scale_(scale), from_(from), to_(to) {
    end_ = transformed(most > 0 ? most : 1);
    step_ = std::pow(10, std::floor(std::log10(end_ / 5)));
    for (const double factor : {2.0, 2.5, 2.0})
      if (end_ / step_ > 6) step_ *= factor;
    if (scale == Scale::logarithmic) step_ = std::ceil(end_ / kMostDecades);
  }

  void end_on_tick() { end_ = std::ceil(end_ / step_) * step_; }
  double operator()(double value) const {
    return from_ + (to_ - from_) * transformed(value) / end_;
  }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int i = 0; i * step_ <= end_ * (1 + 1e-9); ++i) {
      const bool plain = scale_ != Scale::logarithmic || i == 0;
      values.push_back(plain ? i * step_ : std::pow(10, i * step_ - 1));
    }
    return values;
  }

  std::string label(double value) const {
    return scale_ == Scale::percent ? compact(100 * value) + "%" : compact(value);
  }

 private:
  // A logarithmic axis shows counts: 0 is at its foot, and 1 a step above.
  double transformed(double value) const {
    if (scale_ != Scale::logarithmic) return value;
    return value < 1 ? 0 : std::log10(value) + 1;
  }

  Scale scale_;
  double from_, to_;
  double end_ = 0, step_ = 0;
};

double greatest(const Chart& chart, double Point::* coordinate) {
  double most = 0;
  for (const Series& series : chart.series)
    for (const Point& point : series.points) most = std::max(most, point.*coordinate);
  return most;
}

Axis y_axis(const Chart& chart) {
  Axis axis(greatest(chart, &Point::y), chart.scale, kBottom, kTop);
  axis.end_on_tick();
  return axis;
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return std::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

std::string tooltip(const Chart& chart, const Series& series, std::string_view at, double value) {
  const std::string name = series.name.empty() ? "" : series.name + ", ";
  return std::format("<title>{}{}: {}</title>", escaped(name), escaped(at),
                     in_full(value, chart.scale));
}

std::string figure(const Chart& chart, const Axis& y, std::string_view plot) {
  std::string keys;
  for (size_t i = 0; i < chart.series.size(); ++i) {
    const Series& series = chart.series[i];
    if (!series.name.empty() && !series.points.empty())
      keys += std::format(R"(<span class="key s{}">{}</span> )", i, escaped(series.name));
  }
  std::string grid;
  for (const double tick : y.ticks()) {
    grid += std::format(R"(<line x1="{0}" x2="{1}" y1="{2:.1f}" y2="{2:.1f}"/>)", kLeft, kRight,
                        y(tick));
    grid += label(kLeft - 6, y(tick) + 4, "end", y.label(tick));
  }
  return std::format(
      R"(<figure><figcaption>{0}<small>{1}</small><small>{2}&#160;</small></figcaption>
<svg viewBox="0 0 {3} {4}" role="img" aria-label="{0}">{5}
{6}{7}</svg></figure>
)",
      escaped(chart.title), escaped(chart.unit), keys, kWidth, kHeight, grid, plot,
      label((kLeft + kRight) / 2, kHeight - 4, "middle", chart.x_name));
}

// Means of neighbouring points, so that a long history stays a small drawing.
std::vector<Point> thinned(const std::vector<Point>& points) {
  const size_t run = points.size() / kMostPoints + 1;
  std::vector<Point> means;
  for (size_t first = 0; first < points.size(); first += run) {
    const size_t count = std::min(run, points.size() - first);
    Point& mean = means.emplace_back();
    for (size_t i = first; i < first + count; ++i)
      mean = {mean.x + points[i].x / count, mean.y + points[i].y / count};
  }
  return means;
}

}  // namespace

std::string line_chart(const Chart& chart, const std::vector<Mark>& marks) {
  const Axis x(greatest(chart, &Point::x), Scale::linear, kLeft, kRight);
  const Axis y = y_axis(chart);
  std::string plot;
  for (const double tick : x.ticks()) plot += label(x(tick), kBottom + 16, "middle", x.label(tick));

  double free_from = 0;  // where the next mark's name would not run into the last
  for (const auto& [at, name] : marks) {
    if (x(at) < free_from) continue;
    free_from = x(at) + (name.size() + 1) * kLetterWidth;
    plot += std::format(R"(<line class="mark" x1="{0:.1f}" x2="{0:.1f}" y1="{1}" y2="{2}"/>)",
                        x(at), kTop - 2, kBottom);
    plot += label(x(at), kTop - 5, free_from < kWidth ? "start" : "end", name);
  }

  for (size_t i = 0; i < chart.series.size(); ++i) {
    const std::vector<Point> points = thinned(chart.series[i].points);
    std::string line, dots;
    for (const Point& point : points) {
      line += std::format("{:.1f},{:.1f} ", x(point.x), y(point.y));
      if (points.size() > kMostDots) continue;
      dots += std::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}">{}</circle>)", x(point.x),
                          y(point.y), points.size() == 1 ? 4.5 : 2.5,
                          tooltip(chart, chart.series[i], compact(point.x), point.y));
    }
    plot += std::format("\n<g class=\"s{}\"><polyline points=\"{}\"/>{}</g>", i, line, dots);
  }
  return figure(chart, y, plot);
}

std::string bar_chart(const Chart& chart, const std::vector<std::string>& labels) {
  const Axis y = y_axis(chart);
  const double slot = (kRight - kLeft) / std::max<size_t>(labels.size(), 1);
  const double bar = std::min(0.76 * slot / chart.series.size(), kWidestBar);
  const bool with_values = (chart.series.size() == 1 ? slot : bar) >= kValueWidth;
  const auto middle = [&](double index) { return kLeft + (index + 0.5) * slot; };

  size_t letters = 1;
  for (const std::string& text : labels) letters = std::max(letters, text.size() + 1);
  const auto every = static_cast<size_t>(std::ceil(letters * kLetterWidth / slot));
  std::string plot;
  for (size_t i = 0; i < labels.size(); i += every)
    plot += label(middle(i), kBottom + 16, "middle", labels[i]);

  for (size_t i = 0; i < chart.series.size(); ++i) {
    plot += std::format("\n<g class=\"s{}\">", i);
    for (const auto& [index, value] : chart.series[i].points) {
      const double left = middle(index) + (i - chart.series.size() / 2.0) * bar;
      plot += std::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}">{}</rect>)",
                          left, y(value), bar, kBottom - y(value),
                          tooltip(chart, chart.series[i], labels[index], value));
      if (with_values) plot += label(left + bar / 2, y(value) - 4, "middle", y.label(value));
    }
    plot += "</g>";
  }
  return figure(chart, y, plot);
}

}  // namespace catena::html
