#include <bit>
#include <csignal>
#include <nlohmann/json.hpp>

#include "engine/training/trainer.h"
#include "tools/shell/input_options.h"
#include "tools/shell/progress.h"
#include "tools/shell/tool.h"
#include "tools/shell/views.h"

namespace catena {
namespace {

volatile std::sig_atomic_t stop_signal = 0;

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int caught) { stop_signal = caught; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // under nohup
  }
}

// A shell stops its script only if the command died of the signal.
void die_of_stop_signal() {
  if (stop_signal == 0) return;
  std::signal(stop_signal, SIG_DFL);
  std::raise(stop_signal);
}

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

std::string describe(uint32_t pass, const PassReport& report) {
  const uint64_t others = report.skipped_files - 1;
  return fmt::format("pass {}: skipped {} bytes already learned, in {}{}", pass,
                     with_commas(report.skipped_bytes), report.first_skipped_file,
                     others > 0 ? fmt::format(" and {} more", with_commas(others)) : "");
}

void train(const Tool& tool, const std::string& path, SettingValues asked, const TrainingPlan& plan,
           bool score_months) {
  if (plan.reading.bytes) asked["bytes"] = "true";
  catch_stop_signals();
  MutableModel model(Store::open(path), asked);
  Trainer trainer(model, plan);
  Progress progress(tool.quiet());
  trainer.on_progress = [&](const InputProgress& done) {
    progress.update(done, [&] { return describe(trainer.status()); });
  };
  const auto say = [&](std::string_view remark) {
    progress.clear();
    tool.say(remark);
  };
  std::optional<Performance> tested;
  trainer.on_test = [&](const HistoryPoint& point) {
    tested = point.test;
    say(fmt::format("pass {}, {} episodes: test matching {:.3f}", point.pass,
                    with_commas(point.episodes), point.test->matching));
  };
  uint64_t skipped_bytes = 0, shrinks = 0;
  trainer.on_pass = [&](uint32_t pass, const PassReport& report) {
    skipped_bytes += report.skipped_bytes;
    if (report.skipped_files > 0) say(describe(pass, report));
    if (report.skipped_files > 0 && !report.learned && pass == plan.passes)
      say(fmt::format("nothing is new; --passes {} would learn it once more", pass + 1));
  };
  trainer.on_shrink = [&] {
    if (!std::has_single_bit(++shrinks)) return;
    say(fmt::format("near --memory {}: recycled the least useful fifth of the model ({} so far)",
                    values_of(model.settings()).at("memory"), shrinks));
  };
  MonthScorer* months = score_months ? &trainer.score_months(path) : nullptr;
  if (months != nullptr) {
    months->on_score = [&](const MonthScore& score) {
      say(fmt::format("{}, before learning it: matching {:.3f}, coverage {:.3f}", score.month,
                      score.matching, score.coverage));
    };
  }
  trainer.should_stop = [] { return stop_signal != 0; };
  if (!trainer.run()) return say("stopped. " + trainer.holdings());
  progress.clear();

  if (months != nullptr && months->late_documents() > 0)
    say(fmt::format("documents that came after a later month, and were learned but not scored: {}",
                    with_commas(months->late_documents())));

  HistoryPoint result = trainer.status();
  result.test = tested;
  if (!tool.json()) return print_line(printable(path) + ": " + describe(result));
  Json json = json_of(result);
  json["skipped_bytes"] = skipped_bytes;
  json["budget_recyclings"] = shrinks;
  if (score_months) json["months"] = json_of(model.month_scores());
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
  std::string path;
  TrainingPlan plan;
  SettingValues asked;
  bool score_months = false;
  CLI::App& app = tool.app();
  app.add_option("MODEL", path, "The model's directory")->required();
  app.add_option("INPUT", plan.inputs, "What to learn; standard input if none");
  app.add_option("--passes", plan.passes, "Passes over the input, in all [1]")
      ->check(CLI::Range(1, 1'000'000));
  app.add_flag("--compose-every-pass", plan.compose_every_pass,
               "Go on composing after the first pass, which memorises the input");
  auto* test = app.add_option("--test", plan.test_inputs, "Held-out text to score at intervals")
                   ->allow_extra_args(false);
  app.add_option("--test-months", plan.test_months, "The months of the test input [all]")
      ->type_name("LIST")
      ->needs(test);
  app.add_option("--test-every", plan.test_every, "Episodes between tests [growing]")
      ->check(CLI::Range(Learner::kBeat, uint64_t{1} << 48));
  app.add_flag("--score-months", score_months,
               "Score each month before learning it, to show drift");
  app.add_option("--checkpoint-every", plan.checkpoint_every,
                 "Seconds between checkpoints [60, or more for a large model]")
      ->type_name("SECONDS")
      ->check(CLI::NonNegativeNumber);
  add_input_options(app, plan.reading);
  add_settings(app, asked);
  const int status = tool.run(argc, argv, [&] { train(tool, path, asked, plan, score_months); });
  if (status == 0) die_of_stop_signal();
  return status;
}
