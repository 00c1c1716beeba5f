#include "tools/charts/model_charts.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "engine/text/numbers.h"

namespace catena::html {
namespace {

constexpr size_t kLongestShown = 24;
constexpr const char* kTime = "episodes of training";

// The history's points grow sparse, so the model itself may lie past the last.
void end_at_present(Series& series, const ModelSummary& model, double value) {
  const auto now = static_cast<double>(model.size.episodes);
  if (series.points.empty() || series.points.back().x < now) series.points.push_back({now, value});
}

// The share of each length, with the longest counted together.
Series length_shares(const char* name, const std::vector<uint64_t>& counts, size_t longest) {
  const double total = std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
  Series series{name, {}};
  for (size_t i = 0; i < longest; ++i) series.points.push_back({double(i), 0});
  for (size_t length = 1; length < counts.size() && longest > 0; ++length)
    series.points[std::min(length, longest) - 1].y += counts[length] / total;
  return series;
}

}  // namespace

std::string learning_curve(const ModelSummary& model, const std::string& title,
                           const std::string& unit, double Performance::* measure,
                           std::optional<Performance> evaluated) {
  Series training{"training, last 10,000 episodes", {}}, test{"held-out text", {}};
  std::vector<Divider> passes;
  for (const HistoryPoint* before = nullptr; const HistoryPoint& point : model.history) {
    training.points.push_back({double(point.episodes), point.online.*measure});
    if (point.test) test.points.push_back({double(point.episodes), *point.test.*measure});
    if (before != nullptr && point.pass > before->pass)
      passes.push_back({double(before->episodes), std::format("pass {}", point.pass)});
    before = &point;
  }
  end_at_present(training, model, model.online.*measure);
  if (test.points.empty() && evaluated)
    test = {"this evaluation", {{double(model.size.episodes), *evaluated.*measure}}};
  return line_chart({title, unit, kTime, {training, test}}, passes);
}

std::string vocabulary_curve(const ModelSummary& model) {
  Series series;
  for (const HistoryPoint& point : model.history)
    series.points.push_back({double(point.episodes), double(point.categories)});
  end_at_present(series, model, model.size.categories);
  return line_chart({"Vocabulary", "categories composed and kept", kTime, {series}});
}

std::string month_chart(const ModelSummary& model, const std::string& title,
                        const std::string& unit, double MonthScore::* measure, Scale scale) {
  std::vector<std::string> labels;
  Series series;
  for (const MonthScore& score : model.months) {
    series.points.push_back({double(labels.size()), score.*measure});
    labels.push_back(score.month);
  }
  return bar_chart({title, unit, "month, scored before it was learned", {series}, scale}, labels);
}

std::string frequency_chart(const Census& census) {
  Series counts;
  std::vector<std::string> labels;
  for (size_t i = 0; i < census.by_frequency.size(); ++i) {
    counts.points.push_back({double(i), double(census.by_frequency[i])});
    labels.push_back(with_commas(Census::least_frequency(i)) + (i > 1 ? "+" : ""));
  }
  return bar_chart({"Frequencies",
                    "categories, on a logarithmic scale",
                    "times seen in training",
                    {counts},
                    Scale::logarithmic},
                   labels);
}

std::string length_chart(const Census& census, const std::vector<uint64_t>& targets) {
  std::vector<std::string> labels;
  for (size_t length = 1; length < std::min(census.by_length.size(), kLongestShown + 1); ++length)
    labels.push_back(std::to_string(length));
  if (census.by_length.size() > kLongestShown + 1) labels.back() += '+';
  std::vector series{length_shares("of the categories", census.by_length, labels.size())};
  if (!targets.empty())
    series.push_back(length_shares("of the targets in this evaluation", targets, labels.size()));
  return bar_chart({"Lengths", "share", "characters", series, Scale::percent}, labels);
}

}  // namespace catena::html
