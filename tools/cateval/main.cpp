#include <format>
#include <nlohmann/json.hpp>

#include "engine/api/evaluate.h"
#include "engine/input/files.h"
#include "store/error.h"
#include "tools/cateval/report.h"
#include "tools/cli/progress.h"
#include "tools/cli/tool.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

struct Request {
  std::string model;
  EvaluateRequest evaluation{.source = {.files = {"-"}}};
  std::string report;
  bool adapt = false;
};

void print_measure(std::string_view name, std::string_view value, std::string_view meaning) {
  print_line(std::format("{:<18}{:>12}  {}", name, value, meaning));
}

void print_measure(std::string_view name, double value, std::string_view meaning) {
  print_measure(name, std::format("{:.3f}", value), meaning);
}

void print_tally(const Tally& tally, const EvaluationOptions& options) {
  print_measure("episodes", with_commas(tally.episodes),
                std::format("over {} characters", with_commas(tally.characters)));
  print_measure("matching", tally.matching(), "characters predicted per episode");
  print_measure("coverage", tally.coverage(), "of all characters were predicted");
  print_measure("accuracy", tally.accuracy(), "of all episodes were predicted");
  print_measure("mean length", tally.mean_length(), "characters per target");
  print_measure("mean frequency", with_commas(tally.mean_frequency()), "of a target in training");
  print_measure(std::format("top-{} matching", options.top), tally.top_matching(),
                std::format("with an accuracy of {:.3f}", tally.top_accuracy()));
  print_measure("partial matching", tally.partial_matching(), "counting right beginnings too");
  if (tally.bytes == 0) return;
  print_measure("bits per byte", tally.bits_per_byte(), "to encode the text");
  print_measure("keystrokes saved", tally.keystrokes_saved(),
                std::format("of all, with {} words on offer", options.top));
}

void print_groups(const Breakdown& breakdown) {
  constexpr std::string_view kRow = "{:>12}  {:>8}  {:>8}  {:>8}  {:>9}  {}";
  const auto cell = [](const Json& value) {
    return value.is_null() ? "-" : std::format("{:.3f}", value.get<double>());
  };
  print("\n");
  print_line(std::format(kRow, "characters", "matching", "coverage", "accuracy", "bits/byte",
                         breakdown.by() == Breakdown::By::kFile ? "file" : "month"));
  for (const auto& [name, tally] : breakdown.groups()) {
    const Json row = json_of(tally);
    print_line(std::format(kRow, with_commas(tally.characters), cell(row["matching"]),
                           cell(row["coverage"]), cell(row["accuracy"]), cell(row["bits_per_byte"]),
                           printable(name)));
  }
}

std::string name_selection(const Request& request) {
  const InputOptions& reading = request.evaluation.reading;
  std::string name = name_inputs(request.evaluation.source.files);
  if (!reading.months.empty()) name += ", months " + reading.months;
  if (!reading.skip_months.empty()) name += ", without " + reading.skip_months;
  return name;
}

// Empty if too little was learned to matter.
std::string notice_of(const EvaluateResult& result) {
  if (result.share_in_training < 0.001) return {};
  return std::format(
      "{:.1f}% of this input was in the training set, first in {}, so the scores are too good; "
      "evaluate on held-out text",
      100 * result.share_in_training, result.first_file_in_training);
}

void run(const Tool& tool, Request request) {
  if (!request.report.empty()) check_report_path(request.report);
  request.evaluation.keep_targets = !request.report.empty();
  if (request.adapt) request.evaluation.adapt = request.model;
  const Model model(request.model);
  Progress progress(tool.quiet());
  const EvaluateResult result = evaluate(model, request.evaluation,
                                         [&](const InputProgress& done) { progress.update(done); });
  progress.clear();

  const std::string notice = notice_of(result);
  if (!notice.empty()) tool.say(notice);
  // The report goes first, since a reader of the results may leave and so end this process.
  std::exception_ptr report_failure;
  try {
    if (!request.report.empty())
      write_report(request.report,
                   {model, request.model, name_selection(request), notice, request.adapt, result});
  } catch (const Error&) {
    report_failure = std::current_exception();
  }
  if (tool.json()) {
    print_json(json_of(result));
  } else {
    print_tally(result.total, request.evaluation.options);
    if (result.grouped) print_groups(result.breakdown);
  }
  if (report_failure) std::rethrow_exception(report_failure);
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("cateval", "Measures how well a model predicts a text. The model is not changed.",
            "  cateval model held-out.txt\n"
            "  cateval model held-out.txt --top 10 --json\n"
            "  cateval model months/ --months 1987-06,1987-10 --by month --report news.html");
  Request request;
  CLI::App& app = tool.app();
  app.add_option("MODEL", request.model, "The model's directory")->required();
  app.add_option("INPUT", request.evaluation.source.files,
                 "What to predict; standard input if none");
  add_options(app, evaluation_options(request.evaluation));
  request.evaluation.reading.remark = remarks_for(app);
  app.add_flag("--adapt", request.adapt, "Learn from the text while scoring it, in memory only");
  app.add_option("--report", request.report, "Write a page of charts to this new HTML file")
      ->type_name("FILE");
  return tool.run(argc, argv, [&] { run(tool, request); });
}
