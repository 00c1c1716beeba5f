#include "tools/cli/training.h"

#include <format>

#include "engine/training/trainer.h"
#include "tools/cli/input_options.h"
#include "tools/cli/output.h"
#include "tools/cli/tool.h"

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
      option = app.add_flag_callback(flag, [&asked, name] { asked[name] = "true"; }, help);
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

}  // namespace

void add_training_options(CLI::App& app, TrainingPlan& plan, SettingValues& asked) {
  app.add_option("--passes", plan.passes, "Passes over the input, in all [1]")
      ->check(CLI::Range(1, 1'000'000));
  app.add_flag("--compose-every-pass", plan.compose_every_pass,
               "Go on composing after the first pass, which memorises the input");
  app.add_option("--checkpoint-every", plan.checkpoint_every,
                 "Seconds between checkpoints [60, or more for a large model]")
      ->type_name("SECONDS")
      ->check(CLI::NonNegativeNumber);
  add_input_options(app, plan.reading);
  add_settings(app, asked);
  app.final_callback([&] {
    if (plan.reading.bytes) asked["bytes"] = "true";
  });
}

std::string describe(const HistoryPoint& point) {
  return std::format("{} episodes, {} categories, {} edges, online matching {:.3f}",
                     with_commas(point.episodes), with_commas(point.categories),
                     with_commas(point.edges), point.online.matching);
}

}  // namespace catena
