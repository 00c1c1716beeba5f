#include "tools/charts/chart.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>

#include "tools/cli/output.h"

namespace catena::html {
namespace {

constexpr std::string_view kStyle = R"css(
.charts { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)); }
figure { container-type: inline-size; margin: 0; padding: .9rem 1.1rem; border: 1px solid var(--line);
  border-radius: 10px; background: var(--card); }
figcaption { font-weight: 600; }
figcaption small { display: block; color: var(--faint); font-size: .82rem; font-weight: 400; }
.key { display: inline-block; margin-right: 1em; }
.key::before { content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .4em;
  border-radius: 2px; background: var(--series); }
.s0 { --series: var(--s0); } .s1 { --series: var(--s1); }
figure svg { overflow: visible; }
figure > svg { display: block; width: calc(100% - 54px); height: 190px; margin: 22px 14px 40px 40px; }
figure text { fill: var(--faint); font-size: 11.5px; }
figure line { stroke: var(--line); }
figure .divider { stroke: var(--faint); stroke-dasharray: 3 4; }
figure polyline { fill: none; stroke: var(--series); stroke-width: 1.8; stroke-linejoin: round;
  vector-effect: non-scaling-stroke; }
figure rect, figure circle { fill: var(--series); }
figure .unseen:not(:hover) { opacity: 0; }
@container (width < 410px) { figure .optional { display: none; } }
)css";

// Places are percentages of the plot, from its top left. Labels are spaced for a plot of 356
// pixels; in a narrower one, the style hides those that are marked optional.
constexpr double kLetterWidth = 100 * 6.8 / 356;
constexpr double kValueWidth = 6 * kLetterWidth;
constexpr double kWidestBar = 14;
constexpr double kMostDecades = 8;
constexpr size_t kMostPoints = 400;
constexpr size_t kMostDots = 24;
constexpr size_t kMostTooltips = 60;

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
  Axis axis(greatest(chart, &Point::y), chart.scale, 100, 0);
  axis.end_on_tick();
  return axis;
}

// `offset` is the attributes that move it by some pixels from its place.
std::string label(double x, double y, std::string_view offset, std::string_view anchor,
                  std::string_view text, bool optional = false) {
  return std::format(R"(<text x="{:.1f}%" y="{:.1f}%" {} text-anchor="{}"{}>{}</text>)", x, y,
                     offset, anchor, optional ? R"( class="optional")" : "", as_markup(text));
}

std::string x_label(double x, std::string_view text, bool optional = false) {
  return label(x, 100, R"(dy="16")", "middle", text, optional);
}

std::string tooltip(const Chart& chart, const Series& series, std::string_view at, double value) {
  const std::string name = series.name.empty() ? "" : series.name + ", ";
  return std::format("<title>{}{}: {}</title>", as_markup(name), as_markup(at),
                     in_full(value, chart.scale));
}

std::string figure(const Chart& chart, const Axis& y, std::string_view plot) {
  std::string keys;
  for (size_t i = 0; i < chart.series.size(); ++i) {
    const Series& series = chart.series[i];
    if (!series.name.empty() && !series.points.empty())
      keys += std::format(R"(<span class="key s{}">{}</span> )", i, as_markup(series.name));
  }
  std::string grid;
  for (const double tick : y.ticks()) {
    grid += std::format(R"(<line x1="0" x2="100%" y1="{0:.1f}%" y2="{0:.1f}%"/>)", y(tick));
    grid += label(0, y(tick), R"(dx="-6" dy="4")", "end", y.label(tick));
  }
  return std::format(
      R"(<figure><figcaption>{0}<small>{1}</small><small>{2}&#160;</small></figcaption>
<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{0}">{3}
{4}{5}</svg></figure>
)",
      as_markup(chart.title), as_markup(chart.unit), keys, grid, plot,
      label(50, 100, R"(dy="36")", "middle", chart.x_name));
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

std::string_view chart_style() { return kStyle; }

std::string line_chart(const Chart& chart, const std::vector<Divider>& dividers) {
  const Axis x(greatest(chart, &Point::x), Scale::linear, 0, 100);
  const Axis y = y_axis(chart);
  std::string plot;
  for (const double tick : x.ticks()) plot += x_label(x(tick), x.label(tick));

  double free_from = 0;  // where the next divider's name would not run into the last
  for (const auto& [at, name] : dividers) {
    if (x(at) < free_from) continue;
    free_from = x(at) + 1.4 * (name.size() + 1) * kLetterWidth;
    plot += std::format(R"(<line class="divider" x1="{0:.1f}%" x2="{0:.1f}%" y1="0" y2="100%"/>)",
                        x(at));
    plot += label(x(at), 0, R"(dy="-5")", "middle", name);
  }

  for (size_t i = 0; i < chart.series.size(); ++i) {
    const std::vector<Point> points = thinned(chart.series[i].points);
    const bool crowded = points.size() > kMostDots;
    const double radius = crowded || points.size() == 1 ? 4.5 : 2.5;
    std::string line, dots;
    for (const auto& [index, point] : std::views::enumerate(points)) {
      line += std::format("{:.2f},{:.2f} ", x(point.x), y(point.y));
      if (index % (points.size() / kMostTooltips + 1) != 0) continue;
      dots += std::format(R"(<circle cx="{:.2f}%" cy="{:.2f}%" r="{}"{}>{}</circle>)", x(point.x),
                          y(point.y), radius, crowded ? R"( class="unseen")" : "",
                          tooltip(chart, chart.series[i], compact(point.x), point.y));
    }
    // A polyline takes no percentages, so it gets coordinates of its own.
    plot += std::format(R"(<g class="s{}"><svg viewBox="0 0 100 100" preserveAspectRatio="none">)"
                        R"(<polyline points="{}"/></svg>{}</g>)",
                        i, line, dots);
  }
  return figure(chart, y, plot);
}

std::string bar_chart(const Chart& chart, const std::vector<std::string>& labels) {
  const Axis y = y_axis(chart);
  const double slot = 100.0 / std::max<size_t>(labels.size(), 1);
  const double bar = std::min(0.76 * slot / chart.series.size(), kWidestBar);
  const double room_for_value = chart.series.size() == 1 ? slot : bar;
  const auto middle = [&](double index) { return (index + 0.5) * slot; };

  size_t letters = 1;
  for (const std::string& text : labels) letters = std::max(letters, text.size() + 1);
  const auto every = static_cast<size_t>(std::ceil(letters * kLetterWidth / slot));
  const bool tight = every * slot < 1.5 * letters * kLetterWidth;
  std::string plot;
  for (size_t i = 0; i < labels.size(); i += every)
    plot += x_label(middle(i), labels[i], tight && i / every % 2 == 1);

  for (size_t i = 0; i < chart.series.size(); ++i) {
    plot += std::format("\n<g class=\"s{}\">", i);
    for (const auto& [index, value] : chart.series[i].points) {
      const double left = middle(index) + (i - chart.series.size() / 2.0) * bar;
      plot += std::format(
          R"(<rect x="{:.2f}%" y="{:.1f}%" width="{:.2f}%" height="{:.1f}%">{}</rect>)", left,
          y(value), bar, 100 - y(value), tooltip(chart, chart.series[i], labels[index], value));
      if (room_for_value >= kValueWidth)
        plot += label(left + bar / 2, y(value), R"(dy="-4")", "middle", y.label(value),
                      room_for_value < 1.5 * kValueWidth);
    }
    plot += "</g>";
  }
  return figure(chart, y, plot);
}

}  // namespace catena::html
