#include "tools/cateval/report.h"

#include <format>
#include <nlohmann/json.hpp>

#include "store/files/new_file.h"
#include "tools/cateval/html.h"
#include "tools/charts/model_charts.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

using html::kMatchingUnit;
using html::Scale;
using html::Series;

constexpr size_t kPredictionsShown = 12;

// A measure of json_of(Tally).
struct Measure {
  const char* key;
  const char* name;
  const char* unit;
  const char* meaning;
  Scale scale = Scale::linear;
};

constexpr Measure kMeasures[] = {
    {"matching", "Matching", kMatchingUnit,
     "The target's length if it was the first prediction, and otherwise 0, averaged over all "
     "episodes."},
    {"coverage", "Coverage", "of all characters predicted",
     "The share of the text that lay in such targets. Use it to compare models, since each cuts "
     "the text its own way.",
     Scale::percent},
    {"accuracy", "Accuracy", "of all episodes predicted",
     "The share of episodes whose target was the first prediction.", Scale::percent},
    {"mean_length", "Mean length", "characters per target",
     "How long the targets were. Longer ones are harder to predict, and count for more."},
    {"bits_per_byte", "Bits per byte", "lower is better",
     "What it would take to compress the text with this model, reading from left to right."},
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

std::string section(std::string_view title, std::string_view introduction, std::string_view charts,
                    std::string_view table = {}) {
  const std::string grid =
      charts.empty() ? "" : std::format("<div class=\"charts\">\n{}</div>\n", charts);
  return std::format("<h2>{}</h2>\n<p>{}</p>\n{}{}", title, introduction, grid, table);
}

std::string summary(const Report& report) {
  const ModelSize size = size_of(report.model);
  std::string out = std::format(
      "<h1>Evaluation of {}</h1>\n<p>Tested on {}: {} characters in {} episodes. The model has "
      "{} categories and {} edges, learned from {} characters.</p>\n",
      as_markup(report.model_name), as_markup(report.input_name),
      with_commas(report.result.total.characters), with_commas(report.result.total.episodes),
      with_commas(size.categories), with_commas(size.edges), with_commas(size.characters));
  out +=
      "<p>The model cut the text into its own categories, such as words and parts of words. In "
      "each "
      "<em>episode</em> one of these, the <em>target</em>, was hidden, and the model predicted it "
      "from "
      "the text on either side.</p>\n";
  if (report.adapted)
    out +=
        "<p class=\"notice\">With <code>--adapt</code>: a copy of the model learned each episode "
        "after predicting it, so these scores include what it learned of this text. The model is "
        "described as it was before.</p>\n";
  if (!report.notice.empty())
    out += "<p class=\"notice\">Note: " + as_markup(report.notice) + ".</p>\n";
  out += "<div class=\"tiles\">\n";
  const Json values = json_of(report.result.total);
  for (const Measure& measure : measures_of(report.result.total))
    out += std::format("<div>{}<b>{}</b><small>{}</small></div>\n", measure.name,
                       shown(measure, values[measure.key]), measure.unit);
  return out + "</div>\n";
}

std::string learning_curves(const Report& report, const ModelSummary& model) {
  const bool tested =
      std::ranges::any_of(model.history, [](const auto& point) { return point.test.has_value(); });
  // What an adapting copy scored is no point on the stored model's curve.
  const auto evaluated =
      report.adapted ? std::nullopt : std::optional(report.result.total.performance());
  return section(
      "Learning curves",
      std::string("Training is scored by summed edge weights, before each update. ") +
          (report.result.total.bytes == 0
               ? ""
               : "Tests also rank the candidates by byte counts, and so score higher. ") +
          (tested ? "The held-out text is the one given to <code>cattrain --test</code>."
                  : "For a test curve, train with <code>--test</code>."),
      html::learning_curve(model, "Matching", kMatchingUnit, &Performance::matching, evaluated) +
          html::learning_curve(model, "Mean length", "characters per target",
                               &Performance::mean_length, evaluated));
}

// Names the groups with the lowest and the highest coverage, if there are several with any text.
std::string extremes(std::vector<Breakdown::Group> groups) {
  std::erase_if(groups, [](const auto& group) { return group.tally.episodes == 0; });
  if (groups.size() < 2) return {};
  const auto [worst, best] =
      std::ranges::minmax(groups, {}, [](const auto& group) { return group.tally.coverage(); });
  return std::format("By coverage, the worst was <strong>{}</strong> ({}), and the best {} ({}). ",
                     as_markup(worst.name), percent(worst.tally.coverage()), as_markup(best.name),
                     percent(best.tally.coverage()));
}

std::string results_by_group(const Report& report) {
  const std::vector<Breakdown::Group> groups = report.result.breakdown.groups();
  if (groups.empty()) return {};
  const bool months = report.result.breakdown.by() == Breakdown::By::kMonth;
  const std::string kind = months ? "month" : "file";

  // Files' names are too long for an axis, so it shows their numbers in the table.
  std::vector<std::string> labels, names{months ? "Month" : "File", "Characters"};
  std::vector<std::vector<std::string>> rows;
  for (const auto& [name, tally] : groups) {
    labels.push_back(months ? name : std::to_string(labels.size() + 1));
    rows.push_back(
        {as_markup(months ? name : labels.back() + ". " + name), with_commas(tally.characters)});
  }
  std::vector<std::string> charts;
  for (const Measure& measure : measures_of(report.result.total)) {
    Series series;
    for (size_t i = 0; i < groups.size(); ++i) {
      const Json value = json_of(groups[i].tally)[measure.key];
      rows[i].push_back(value.is_null() ? "" : shown(measure, value));
      if (!value.is_null()) series.points.push_back({double(i), value});
    }
    names.emplace_back(measure.name);
    if (charts.size() < 2)
      charts.push_back(
          html::bar_chart({measure.name, measure.unit, kind, {series}, measure.scale}, labels));
  }
  return section("Results by " + kind,
                 extremes(groups) +
                     "A model chooses its own targets, so read matching together with coverage.",
                 charts[0] + charts[1], html::table(names, rows));
}

std::string drift(const ModelSummary& model) {
  if (model.months.empty()) return {};
  return section("Drift in training",
                 "Each month of the training input, scored before the model had learned it.",
                 html::month_chart(model, "Matching", kMatchingUnit, &MonthScore::matching) +
                     html::month_chart(model, "Coverage", kMeasures[1].unit, &MonthScore::coverage,
                                       Scale::percent));
}

std::string categories(const Report& report) {
  const Census census = take_census(report.model);
  return section("Categories", "The strings that the model has composed, and predicts with.",
                 html::frequency_chart(census) +
                     html::length_chart(census, report.result.targets.episodes_by_length()));
}

std::string glossary(const Report& report) {
  std::string list;
  for (const Measure& measure : measures_of(report.result.total))
    list += std::format("<dt>{}</dt><dd>{}</dd>\n", measure.name, measure.meaning);
  return "<dl>\n" + list + "</dl>\n";
}

std::string predictions(const Report& report, bool best) {
  const auto marked = [](std::string_view text, std::string_view style) {
    return std::format("<mark class=\"{}\">{}</mark>", style, as_markup(text));
  };
  const auto code = [](const std::string& text) { return "<code>" + text + "</code>"; };
  std::vector<std::vector<std::string>> rows;
  for (const TargetResult& result : best ? report.result.targets.best(kPredictionsShown)
                                         : report.result.targets.worst(kPredictionsShown)) {
    const auto& [left, right, predicted] = best ? result.hit : result.miss;
    rows.push_back(
        {code(as_markup(left) + marked(result.text, best ? "good" : "bad") + as_markup(right)),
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
    list += std::format("{}<code>{}={}</code>", list.empty() ? "" : ", ", name, as_markup(value));
  return section("Settings", list, "");
}

std::string report_page(const Report& report) {
  const ModelSummary model = inspect_model(report.model);
  return html::page("Catena: " + report.model_name,
                    summary(report) + glossary(report) + results_by_group(report) +
                        learning_curves(report, model) + drift(model) + categories(report) +
                        predictions(report, true) + predictions(report, false) + settings(report));
}

}  // namespace

void check_report_path(const std::string& path) { const NewFile trial(path); }

void write_report(const std::string& path, const Report& report) {
  NewFile file(path);
  file.append(report_page(report));
  file.commit();
}

}  // namespace catena
