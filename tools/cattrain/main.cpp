#include <nlohmann/json.hpp>

#include "engine/api/train.h"
#include "tools/cli/input_options.h"
#include "tools/cli/progress.h"
#include "tools/cli/stop_signals.h"
#include "tools/cli/tool.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

void run(const Tool& tool, const TrainRequest& request) {
  catch_stop_signals();
  Progress progress(tool.quiet());
  const auto show = [&](const InputProgress& done, const auto& status) {
    progress.update(done, [&] { return describe(status()); });
  };
  const auto say = [&](std::string_view remark) { tool.say(remark); };
  const TrainResult result = train(request, {show, say, stop_was_asked});
  progress.clear();
  if (!result.complete) return;

  if (!tool.json() && result.lines > 0)
    return print_line(std::format("{}: {} patterns in {} lines", printable(request.model.string()),
                                  with_commas(result.patterns), with_commas(result.lines)));
  if (!tool.json())
    return print_line(printable(request.model.string()) + ": " + describe(result.point));
  Json json = json_of(result.point);
  json["skipped_bytes"] = result.skipped_bytes;
  json["checkpoint_seconds"] = result.checkpoint_seconds;
  json["budget_recyclings"] = result.recyclings;
  if (result.lines > 0) json.update({{"patterns", result.patterns}, {"lines", result.lines}});
  if (request.score_months) json["months"] = json_of(result.months);
  print_json(json);
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("cattrain", "Creates a model from raw text, or goes on teaching one.",
            "  cattrain model books/*.txt\n"
            "  cat books/*.txt | cattrain model --preset paper\n"
            "  cattrain model train.txt --passes 3 --test held-out.txt");
  TrainRequest request{.model = {}, .source = {.files = {"-"}}};
  TrainingPlan& plan = request.plan;
  CLI::App& app = tool.app();
  app.add_option("MODEL", request.model, "The model's directory")->type_name("TEXT")->required();
  app.add_option("INPUT", request.source.files, "What to learn; standard input if none");
  auto* test = app.add_option("--test", plan.test_inputs, "Held-out text to score at intervals")
                   ->allow_extra_args(false);
  app.add_option("--test-months", plan.test_months, "The months of the test input [all]")
      ->type_name("LIST")
      ->needs(test);
  app.add_option("--test-every", plan.test_every, "Episodes between tests [growing]")
      ->check(CLI::Range(Learner::kInterval, uint64_t{1} << 48))
      ->needs(test);
  app.add_flag("--score-months", request.score_months,
               "Score each month before learning it, to show drift");
  app.add_option("--vocabulary-from", request.vocabulary,
                 "Start a new model from this one's categories and settings, as a shard to merge")
      ->type_name("MODEL");
  add_threads_option(app, plan.threads);
  add_options(app, training_options(plan, request.settings));
  plan.reading.remark = remarks_for(app);
  const int status = tool.run(argc, argv, [&] { run(tool, request); });
  if (status == 0) die_of_stop_signal();
  return status;
}
