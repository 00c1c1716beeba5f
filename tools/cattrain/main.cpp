#include <bit>
#include <format>
#include <nlohmann/json.hpp>

#include "engine/training/trainer.h"
#include "engine/upkeep/merge/shared_vocabulary.h"
#include "tools/cli/input_options.h"
#include "tools/cli/progress.h"
#include "tools/cli/stop_signals.h"
#include "tools/cli/tool.h"
#include "tools/cli/training.h"
#include "tools/cli/views.h"

namespace catena {
namespace {

std::string describe(uint32_t pass, const PassReport& report) {
  const uint64_t others = report.skipped_files - 1;
  return std::format("pass {}: skipped {} bytes already learned, in {}{}", pass,
                     with_commas(report.skipped_bytes), report.first_skipped_file,
                     others > 0 ? std::format(" and {} more", with_commas(others)) : "");
}

void train(const Tool& tool, const std::string& path, const std::optional<std::string>& vocabulary,
           const SettingValues& asked, const TrainingPlan& plan, bool score_months) {
  catch_stop_signals();
  const auto opened = vocabulary ? open_with_vocabulary(path, Model(*vocabulary), asked)
                                 : std::make_unique<MutableModel>(Store::open(path), asked);
  MutableModel& model = *opened;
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
    say(std::format("pass {}, {} episodes: test matching {:.3f}", point.pass,
                    with_commas(point.episodes), point.test->matching));
  };
  uint64_t skipped_bytes = 0, shrinks = 0;
  trainer.on_pass = [&](uint32_t pass, const PassReport& report) {
    skipped_bytes += report.skipped_bytes;
    if (report.skipped_files > 0) say(describe(pass, report));
    if (report.skipped_files > 0 && !report.learned && pass == plan.passes)
      say(std::format("nothing is new; --passes {} would learn it once more", pass + 1));
  };
  trainer.on_shrink = [&] {
    if (!std::has_single_bit(++shrinks)) return;
    say(std::format("near --memory {}: recycled the least useful part of the model ({} so far)",
                    values_of(model.settings()).at("memory"), shrinks));
  };
  MonthScorer* months = score_months ? &trainer.score_months(path) : nullptr;
  if (months != nullptr) {
    months->on_score = [&](const MonthScore& score) {
      say(std::format("{}, before learning it: matching {:.3f}, coverage {:.3f}", score.month,
                      score.matching, score.coverage));
    };
  }
  trainer.should_stop = stop_was_asked;
  if (!trainer.run()) return say("stopped. " + trainer.holdings());
  progress.clear();

  if (months != nullptr && months->late_documents() > 0)
    say(std::format("documents that came after a later month, and were learned but not scored: {}",
                    with_commas(months->late_documents())));

  HistoryPoint result = trainer.status();
  result.test = tested;
  if (!tool.json()) return print_line(printable(path) + ": " + describe(result));
  Json json = json_of(result);
  json["skipped_bytes"] = skipped_bytes;
  json["checkpoint_seconds"] = trainer.checkpoint_seconds();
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
  std::optional<std::string> vocabulary;
  TrainingPlan plan;
  SettingValues asked;
  bool score_months = false;
  CLI::App& app = tool.app();
  app.add_option("MODEL", path, "The model's directory")->required();
  app.add_option("INPUT", plan.inputs, "What to learn; standard input if none");
  auto* test = app.add_option("--test", plan.test_inputs, "Held-out text to score at intervals")
                   ->allow_extra_args(false);
  app.add_option("--test-months", plan.test_months, "The months of the test input [all]")
      ->type_name("LIST")
      ->needs(test);
  app.add_option("--test-every", plan.test_every, "Episodes between tests [growing]")
      ->check(CLI::Range(Learner::kBeat, uint64_t{1} << 48))
      ->needs(test);
  app.add_flag("--score-months", score_months,
               "Score each month before learning it, to show drift");
  app.add_option("--vocabulary-from", vocabulary,
                 "Start a new model from this one's categories and settings, as a shard to merge")
      ->type_name("MODEL");
  add_threads_option(app, plan.threads);
  add_training_options(app, plan, asked);
  const int status =
      tool.run(argc, argv, [&] { train(tool, path, vocabulary, asked, plan, score_months); });
  if (status == 0) die_of_stop_signal();
  return status;
}
