#include "tools/cateval/report.h"

#include <format>
#include <nlohmann/json.hpp>
#include <numeric>

#include "engine/inspection/census.h"
#include "store/files/new_file.h"
#include "tools/cateval/chart.h"
#include "tools/cateval/html.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

using html::escaped;
using html::Scale;
using html::Series;

constexpr size_t kPredictionsShown = 12;
constexpr size_t kLongestShown = 24;
constexpr std::string_view kMatchingUnit = "characters predicted per episode";

// A measure of json_of(Tally).
struct Measure {
  const char* key;
  const char* name;
  std::string_view unit;
  Scale scale = Scale::linear;
};

constexpr Measure kMeasures[] = {
    {"matching", "Matching", kMatchingUnit},
    {"coverage", "Coverage", "of all characters predicted", Scale::percent},
    {"accuracy", "Accuracy", "of all episodes predicted", Scale::percent},
    {"mean_length", "Mean length", "characters per target"},
    {"bits_per_byte", "Bits per byte", "lower is better"},
};

std::string percent(double share) { return std::format("{:.1f}%", 100 * share); }

std::string shown(const Measure& measure, double value) {
  return measure.scale == Scale::percent ? percent(value) : std::format("{:.3f}", value);
}

// Those that this model has.
std::vector<Measure> measures_of(const Tally& total) {
  std::vector<Measure> measures(std::begin(kMeasures), std::end(kMeasures));
  const Json values = json_of(total);
  std::erase_if(measures, [&](const Measure& measure) { return values[measure.key].is_null(); });
  return measures;
}

std::string section(std::string_view title, std::string_view lead, std::string_view charts,
                    std::string_view table = {}) {
  const std::string grid =
      charts.empty() ? "" : std::format("<div class=\"charts\">\n{}</div>\n", charts);
  return std::format("<h2>{}</h2>\n<p>{}</p>\n{}{}", title, lead, grid, table);
}

std::string summary(const Report& report) {
  const Records& records = report.model.records();
  std::string out = std::format(
      "<h1>Evaluation of {}</h1>\n<p>Tested on {}: {} characters in {} episodes. The model has "
      "{} categories and {} edges, learned from {} characters.</p>\n",
      escaped(report.model_name), escaped(report.input_name), with_commas(report.total.characters),
      with_commas(report.total.episodes), with_commas(records.vocabulary.size()),
      with_commas(records.graph.size()), with_commas(records.clock->characters));
  if (!report.notice.empty())
    out += "<p class=\"notice\">Note: " + escaped(report.notice) + ".</p>\n";
  out += "<div class=\"tiles\">\n";
  const Json values = json_of(report.total);
  for (const Measure& measure : measures_of(report.total))
    out += std::format("<div>{}<b>{}</b><small>{}</small></div>\n", measure.name,
                       shown(measure, values[measure.key]), measure.unit);
  return out + "</div>\n";
}

std::string learning_curves(const Report& report) {
  const std::vector<HistoryPoint> history = report.model.history();
  const bool tested =
      std::ranges::any_of(history, [](const auto& point) { return point.test.has_value(); });
  std::vector<html::Mark> passes;
  for (size_t i = 1; i < history.size(); ++i) {
    if (history[i].pass > history[i - 1].pass)
      passes.push_back({double(history[i - 1].episodes), std::format("pass {}", history[i].pass)});
  }
  const auto curves = [&](const char* title, std::string_view unit, double Performance::* measure) {
    Series train{"training, last 10,000 episodes", {}};
    Series test{tested ? "test input" : "this evaluation", {}};
    for (const HistoryPoint& point : history) {
      train.points.push_back({double(point.episodes), point.online.*measure});
      if (point.test) test.points.push_back({double(point.episodes), *point.test.*measure});
    }
    if (!tested)
      test.points.push_back(
          {double(report.model.records().clock->episodes), report.total.performance().*measure});
    return html::line_chart({title, std::string(unit), "episodes of training", {train, test}},
                            passes);
  };
  return section(
      "Learning curves",
      std::string("Training is scored by summed edge weights, before each update. ") +
          (json_of(report.total)["bits_per_byte"].is_null()
               ? ""
               : "Tests also rank the candidates by byte counts, and so score higher. ") +
          (tested ? "The test input is the one given to <code>cattrain --test</code>."
                  : "For a test curve, train with <code>--test</code>."),
      curves("Matching", kMatchingUnit, &Performance::matching) +
          curves("Mean length", "characters per target", &Performance::mean_length));
}

std::string results_by_group(const Report& report) {
  const std::vector<Breakdown::Group> groups = report.breakdown.groups();
  if (groups.empty()) return {};
  const bool months = report.breakdown.by() == Breakdown::By::kMonth;
  const std::string kind = months ? "month" : "file";

  // Files' names are too long for an axis, so it shows their numbers in the table.
  std::vector<std::string> labels, names{months ? "Month" : "File", "Characters"};
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, tally] : groups) {
    labels.push_back(months ? name : std::to_string(labels.size() + 1));
    rows.push_back(
        {escaped(months ? name : labels.back() + ". " + name), with_commas(tally.characters)});
  }
  std::vector<std::string> charts;
  for (const Measure& measure : measures_of(report.total)) {
    Series series;
    for (size_t i = 0; i < groups.size(); ++i) {
      const Json value = json_of(groups[i].tally)[measure.key];
      rows[i].push_back(value.is_null() ? "" : shown(measure, value));
      if (!value.is_null()) series.points.push_back({double(i), value});
    }
    names.emplace_back(measure.name);
    if (charts.size() < 2)
      charts.push_back(html::bar_chart(
          {measure.name, std::string(measure.unit), kind, {series}, measure.scale}, labels));
  }
  return section("Results by " + kind,
                 "A model chooses its own targets, so read matching together with coverage.",
                 charts[0] + charts[1], html::table(names, rows));
}

std::string drift(const Report& report) {
  std::vector<std::string> labels;
  Series matching, coverage;
  for (const MonthScore& score : report.model.month_scores()) {
    matching.points.push_back({double(labels.size()), score.matching});
    coverage.points.push_back({double(labels.size()), score.coverage});
    labels.push_back(score.month);
  }
  if (labels.empty()) return {};
  const auto chart = [&](const Measure& measure, const Series& series) {
    return html::bar_chart(
        {measure.name, std::string(measure.unit), "month", {series}, measure.scale}, labels);
  };
  return section("Drift in training",
                 "Each month of the training input, scored before the model had learned it.",
                 chart(kMeasures[0], matching) + chart(kMeasures[1], coverage));
}

// The share of each length, with the longest counted together.
Series length_shares(const char* name, const std::vector<uint64_t>& counts, size_t longest) {
  const double total = std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
  Series series{name, {}};
  for (size_t i = 0; i < longest; ++i) series.points.push_back({double(i), 0});
  for (size_t length = 1; length < counts.size(); ++length)
    series.points[std::min(length, longest) - 1].y += counts[length] / total;
  return series;
}

std::string categories(const Report& report) {
  const Census census = take_census(report.model);
  Series counts;
  std::vector<std::string> frequencies, lengths;
  for (size_t i = 0; i < census.by_frequency.size(); ++i) {
    counts.points.push_back({double(i), double(census.by_frequency[i])});
    frequencies.push_back(with_commas(Census::least_frequency(i)) + (i > 1 ? "+" : ""));
  }
  for (size_t length = 1; length < std::min(census.by_length.size(), kLongestShown + 1); ++length)
    lengths.push_back(std::to_string(length));
  if (census.by_length.size() > kLongestShown + 1) lengths.back() += '+';

  return section(
      "Categories", "The strings that the model has composed, and predicts with.",
      html::bar_chart({"Frequencies",
                       "categories, on a logarithmic scale",
                       "times the target in training",
                       {counts},
                       Scale::logarithmic},
                      frequencies) +
          html::bar_chart({"Lengths",
                           "share",
                           "characters",
                           {length_shares("of the categories", census.by_length, lengths.size()),
                            length_shares("of the targets in this evaluation",
                                          report.targets.episodes_by_length(), lengths.size())},
                           Scale::percent},
                          lengths));
}

std::string predictions(const Report& report, bool best) {
  const auto marked = [](std::string_view text, std::string_view style) {
    return std::format("<mark class=\"{}\">{}</mark>", style, escaped(text));
  };
  const auto code = [](const std::string& text) { return "<code>" + text + "</code>"; };
  std::vector<std::vector<std::string>> rows;
  for (const TargetResult& result :
       best ? report.targets.best(kPredictionsShown) : report.targets.worst(kPredictionsShown)) {
    const auto& [left, right, predicted] = best ? result.hit : result.miss;
    rows.push_back(
        {code(escaped(left) + marked(result.text, best ? "good" : "bad") + escaped(right)),
         predicted.empty() ? "nothing" : code(marked(predicted, "")), with_commas(result.episodes),
         percent(double(result.correct) / result.episodes)});
    if (best) rows.back().erase(rows.back().begin() + 1);
  }
  std::vector<std::string> names{"Target, in one of its episodes", "Predicted there", "Episodes",
                                 "Right"};
  if (best) names.erase(names.begin() + 1);
  return section(best ? "Best predictions" : "Worst predictions",
                 best ? "Long targets that are reliably predicted, ranked by length times a lower "
                        "bound on the share right."
                      : "Long targets that are reliably missed, ranked in the same way.",
                 "", html::table(names, rows, names.size() - 2));
}

std::string settings(const Report& report) {
  std::string list;
  for (const auto& [name, value] : values_of(report.model.settings()))
    list += std::format("{}<code>{}={}</code>", list.empty() ? "" : ", ", name, escaped(value));
  return section("Settings", list, "");
}

std::string report_page(const Report& report) {
  return html::page("Catena: " + report.model_name,
                    summary(report) + results_by_group(report) + learning_curves(report) +
                        drift(report) + categories(report) + predictions(report, true) +
                        predictions(report, false) + settings(report));
}

}  // namespace

void check_report_path(const std::string& path) { const NewFile trial(path); }

void write_report(const std::string& path, const Report& report) {
  NewFile file(path);
  file.append(report_page(report));
  file.commit();
}

}  // namespace catena
