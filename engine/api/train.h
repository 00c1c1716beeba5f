#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/api/options.h"
#include "engine/api/text_source.h"
#include "engine/training/trainer.h"

namespace catena {

struct TrainRequest {
  std::filesystem::path model;  // created if it does not exist
  TextSource source{};
  TrainingPlan plan{};  // its inputs are ignored, for `source`
  SettingValues settings{};
  // A model whose categories and settings a new one starts from, so that the two can be merged.
  std::optional<std::string> vocabulary{};
  bool score_months = false;  // score each month before learning it
};

// The options of everything that trains: passes, checkpoints, the input and the settings.
std::vector<Option> training_options(TrainingPlan& plan, SettingValues& settings);

// How the caller follows a run. All are optional, and are called on the caller's thread.
struct TrainingMonitor {
  // `status` measures the model as it is now.
  std::function<void(const InputProgress&, const std::function<HistoryPoint()>& status)>
      on_progress{};
  // A line for the user: a test's score, input that was skipped, and the like.
  std::function<void(std::string_view)> on_remark{};
  // Called often. If it returns true or throws, the run ends at a checkpoint.
  std::function<bool()> should_stop{};
};

struct TrainResult {
  bool complete = false;             // false if the monitor stopped it
  HistoryPoint point{};              // with the last test, if there was one
  uint64_t patterns = 0, lines = 0;  // that a model of the preset "log" has learned in all
  uint64_t skipped_bytes = 0;        // of input that earlier runs had learned
  uint64_t recyclings = 0;           // times that the model was cut back to fit its memory
  double checkpoint_seconds = 0;
  std::vector<MonthScore> months{};  // with `score_months`
};

// Creates a model, or goes on teaching one. What `should_stop` or the source's texts throw is
// passed on after a checkpoint.
TrainResult train(const TrainRequest& request, const TrainingMonitor& monitor = {});

}  // namespace catena
