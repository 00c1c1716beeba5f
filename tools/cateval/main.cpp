#include <nlohmann/json.hpp>

#include "engine/evaluation/evaluator.h"
#include "tools/shell/input_options.h"
#include "tools/shell/tool.h"
#include "tools/shell/views.h"
#include "tools/shell/watched_sink.h"

namespace catena {
namespace {

struct Request {
  std::string model;
  std::vector<std::string> inputs;
  InputOptions reading;
  EvaluationOptions options;
};

void print_measure(std::string_view name, std::string_view value, std::string_view meaning) {
  print_line(fmt::format("{:<18}{:>12}  {}", name, value, meaning));
}

void print_measure(std::string_view name, double value, std::string_view meaning) {
  print_measure(name, fmt::format("{:.3f}", value), meaning);
}

void print_tally(const Tally& tally, const EvaluationOptions& options) {
  print_measure("episodes", with_commas(tally.episodes),
                fmt::format("over {} characters", with_commas(tally.characters)));
  print_measure("matching", tally.matching(), "characters predicted per episode");
  print_measure("coverage", tally.coverage(), "of all characters were predicted");
  print_measure("accuracy", tally.accuracy(), "of all episodes were predicted");
  print_measure("mean length", tally.mean_length(), "characters per target");
  print_measure("mean frequency", with_commas(tally.mean_frequency()), "of a target in training");
  print_measure(fmt::format("top-{} matching", options.top), tally.top_matching(),
                fmt::format("with an accuracy of {:.3f}", tally.top_accuracy()));
  print_measure("partial matching", tally.partial_matching(), "counting right beginnings too");
}

void evaluate(const Tool& tool, const Request& request) {
  const Model model(request.model);
  Evaluator evaluator(model, request.options);
  read_watched(request.inputs, model.reading(request.reading), evaluator, tool.quiet());
  if (evaluator.total().episodes == 0) throw Error("the input holds no text to evaluate");
  if (tool.json()) return print_json(json_of(evaluator.total()));
  print_tally(evaluator.total(), request.options);
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("cateval", "Measures how well a model predicts a text. The model is not changed.",
            "  cateval model held-out.txt\n"
            "  cateval model held-out.txt --top 10 --json");
  Request request;
  CLI::App& app = tool.app();
  app.add_option("MODEL", request.model, "The model's directory")->required();
  app.add_option("INPUT", request.inputs, "What to predict; standard input if none");
  app.add_option("--top", request.options.top, "The k of the top-k measures [5]")
      ->check(CLI::Range(1, 1000));
  add_input_options(app, request.reading);
  return tool.run(argc, argv, [&] { evaluate(tool, request); });
}
