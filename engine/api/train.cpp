#include "engine/api/train.h"

#include <bit>
#include <exception>
#include <format>
#include <memory>

#include "engine/text/numbers.h"
#include "engine/upkeep/merge/shared_vocabulary.h"
#include "store/names.h"

namespace catena {
namespace {

// The trainer keeps what it has learned only if it is asked to stop, and not thrown out of. So the
// first exception from the caller's code is held here until the run has ended.
class HeldException {
 public:
  // What `call` returns, or an empty value if it, or an earlier one, has thrown.
  template <class Call>
  std::invoke_result_t<Call> guard(const Call& call) {
    try {
      if (!held_) return call();
    } catch (...) {
      held_ = std::current_exception();
    }
    return {};
  }

  bool is_held() const { return held_ != nullptr; }
  void rethrow() const {
    if (held_) std::rethrow_exception(held_);
  }

 private:
  std::exception_ptr held_;
};

std::string describe_skipping(uint32_t pass, const PassReport& report) {
  const uint64_t others = report.skipped_files - 1;
  return std::format("pass {}: skipped {} bytes already learned, in {}{}", pass,
                     with_commas(report.skipped_bytes), report.first_skipped_file,
                     others > 0 ? std::format(" and {} more", with_commas(others)) : "");
}

std::unique_ptr<MutableModel> open_model(const TrainRequest& request) {
  if (request.vocabulary)
    return open_with_vocabulary(request.model, Model(*request.vocabulary), request.settings);
  return std::make_unique<MutableModel>(Store::open(request.model), request.settings);
}

}  // namespace

std::vector<Option> training_options(TrainingPlan& plan, SettingValues& settings) {
  std::vector<Option> options = {
      count_option("passes", plan.passes, 1'000'000, "Passes over the input, in all [1]"),
      switch_option("compose-every-pass", plan.compose_every_pass,
                    "Go on composing after the first pass, which memorises the input"),
      {"checkpoint-every", "SECONDS", "Seconds between checkpoints [60, or more for a large model]",
       [&plan](std::string_view text) {
         plan.checkpoint_every = parse_real(option_name("checkpoint-every"), text, 0, 1e12);
       }}};
  options.append_range(input_options(plan.reading));

  const SettingValues usual = values_of(new_settings({}));
  const SettingValues paper = values_of(new_settings({{"preset", "paper"}}));
  for (const Setting& setting : all_settings()) {
    const std::string name(setting.name);
    const auto set = [&settings, name](std::string_view value) { settings[name] = value; };
    if (const auto same = std::ranges::find(options, name, &Option::name); same != options.end()) {
      // An input option that the model remembers.
      same->set = [set, set_input = same->set](std::string_view value) {
        set_input(value);
        set(value);
      };
      continue;
    }
    std::string help(setting.help);
    if (!setting.value_name.empty()) {
      const bool differs = name != "preset" && paper.at(name) != usual.at(name);
      help += " [" + usual.at(name) + (differs ? "; paper: " + paper.at(name) : "") + "]";
    }
    options.push_back(
        {name, std::string(setting.value_name), help, set, "Settings, stored with the model"});
  }
  return options;
}

TrainResult train(const TrainRequest& request, const TrainingMonitor& monitor) {
  check_source(request.source, request.plan.reading);
  HeldException thrown;
  TrainingPlan plan = request.plan;
  plan.inputs = request.source.files;
  plan.reading.leave_unfinished = true;  // a later run learns what the files have gained
  if (request.source.texts) {
    plan.feed = [&](TextSink& sink) {
      read_texts([&] { return thrown.guard(request.source.texts); }, sink);
    };
  }

  const std::unique_ptr<MutableModel> model = open_model(request);
  Trainer trainer(*model, plan);
  TrainResult result;
  std::optional<Performance> tested;
  const auto say = [&](std::string_view remark) {
    if (monitor.on_remark) monitor.on_remark(remark);
  };
  if (model->is_upgraded()) say(kUpgradeRemark);
  TrainingHooks hooks;
  hooks.should_stop = [&] {
    return (monitor.should_stop && thrown.guard(monitor.should_stop)) || thrown.is_held();
  };
  hooks.on_progress = [&](const InputProgress& done) {
    if (monitor.on_progress) monitor.on_progress(done, [&] { return trainer.status(); });
  };
  hooks.on_test = [&](const HistoryPoint& point) {
    tested = point.test;
    say(std::format("pass {}, {} episodes: test matching {:.3f}", point.pass,
                    with_commas(point.episodes), point.test->matching));
  };
  hooks.on_pass = [&](uint32_t pass, const PassReport& report) {
    result.skipped_bytes += report.skipped_bytes;
    if (report.skipped_files == 0) return;
    say(describe_skipping(pass, report));
    if (!report.learned && pass == plan.passes)
      say(std::format("nothing is new; {} {} would learn it once more", option_name("passes"),
                      pass + 1));
  };
  hooks.on_shrink = [&] {
    if (!std::has_single_bit(++result.recyclings)) return;
    say(std::format("near {} {}: recycled the least useful part of the model ({} so far)",
                    option_name("memory"), size_text(model->settings().memory), result.recyclings));
  };
  MonthScorer* const months = request.score_months ? &trainer.score_months(request.model) : nullptr;
  if (months != nullptr) {
    months->on_score = [&](const MonthScore& score) {
      say(std::format("{}, before learning it: matching {:.3f}, coverage {:.3f}", score.month,
                      score.matching, score.coverage));
    };
  }

  result.complete = trainer.run(std::move(hooks));
  thrown.rethrow();
  if (!result.complete) {
    say("stopped. " + trainer.holdings());
  } else if (months != nullptr && months->late_documents() > 0) {
    say(std::format("documents that came after a later month, and were learned but not scored: {}",
                    with_commas(months->late_documents())));
  }
  result.point = trainer.status();
  result.point.test = tested;
  result.patterns = model->records().patterns.size();
  result.lines = model->records().patterns.totals().lines;
  result.checkpoint_seconds = trainer.checkpoint_seconds();
  if (months != nullptr) result.months = model->month_scores();
  return result;
}

}  // namespace catena
