#include <nlohmann/json.hpp>

#include "engine/training/trainer.h"
#include "tools/shell/input_options.h"
#include "tools/shell/progress.h"
#include "tools/shell/tool.h"
#include "tools/shell/views.h"

namespace catena {
namespace {

void add_settings(CLI::App& app, SettingValues& asked) {
  const SettingValues usual = values_of(new_settings({}));
  const SettingValues paper = values_of(new_settings({{"preset", "paper"}}));
  for (const Setting& setting : all_settings()) {
    const std::string name(setting.name), flag = "--" + name;
    if (app.get_option_no_throw(flag) != nullptr) continue;  // also an input option
    std::string help(setting.help);
    CLI::Option* option = nullptr;
    if (setting.value_name.empty()) {
      option = app.add_flag_callback(
          flag, [&asked, name] { asked[name] = "true"; }, help);
    } else {
      const bool differs = name != "preset" && paper.at(name) != usual.at(name);
      help += " [" + usual.at(name) + (differs ? "; paper: " + paper.at(name) : "") + "]";
      option = app.add_option_function<std::string>(
          flag, [&asked, name](const std::string& value) { asked[name] = value; }, help);
      option->type_name(std::string(setting.value_name));
    }
    option->group("Settings, stored with the model");
  }
}

std::string describe(const HistoryPoint& point) {
  return fmt::format("{} episodes, {} categories, {} edges, online matching {:.3f}",
                     with_commas(point.episodes), with_commas(point.categories),
                     with_commas(point.edges), point.online.matching);
}

void train(const Tool& tool, const std::string& path, SettingValues asked,
           const TrainingPlan& plan) {
  if (plan.reading.bytes) asked["bytes"] = "true";
  MutableModel model(Store::open(path), asked);
  Trainer trainer(model, plan);
  Progress progress(tool.quiet());
  trainer.on_progress = [&](const InputProgress& done) {
    progress.update(done, [&] { return describe(trainer.status()); });
  };
  std::optional<Performance> tested;
  trainer.on_test = [&](const HistoryPoint& point) {
    tested = point.test;
    progress.clear();
    tool.say(fmt::format("pass {}, {} episodes: test matching {:.3f}", point.pass,
                         with_commas(point.episodes), point.test->matching));
  };
  trainer.run();
  progress.clear();

  HistoryPoint result = trainer.status();
  result.test = tested;
  if (tool.json()) return print_json(json_of(result));
  print_line(printable(path) + ": " + describe(result));
}

}  // namespace
}  // namespace catena

int main(int argc, char** argv) {
  using namespace catena;
  Tool tool("cattrain", "Creates a model from raw text, or goes on teaching one.",
            "  cattrain model books/*.txt\n"
            "  cat books/*.txt | cattrain model --preset paper\n"
            "  cattrain model train.txt --passes 3 --test held-out.txt");
  std::string path;
  TrainingPlan plan;
  SettingValues asked;
  CLI::App& app = tool.app();
  app.add_option("MODEL", path, "The model's directory")->required();
  app.add_option("INPUT", plan.inputs, "What to learn; standard input if none");
  app.add_option("--passes", plan.passes, "Passes over the input, in all [1]")
      ->check(CLI::Range(1, 1'000'000));
  app.add_flag("--compose-every-pass", plan.compose_every_pass,
               "Go on composing after the first pass, which memorises the input");
  app.add_option("--test", plan.test_inputs, "Held-out text to score at intervals")
      ->allow_extra_args(false);
  app.add_option("--test-every", plan.test_every, "Episodes between tests [growing]")
      ->check(CLI::Range(Learner::kBeat, uint64_t{1} << 48));
  add_input_options(app, plan.reading);
  add_settings(app, asked);
  return tool.run(argc, argv, [&] { train(tool, path, asked, plan); });
}
