#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/options.h"
#include "engine/api/text_source.h"
#include "engine/evaluation/breakdown.h"
#include "engine/evaluation/episode_scorer.h"
#include "engine/evaluation/target_results.h"

namespace catena {

struct EvaluateRequest {
  TextSource source{};
  InputOptions reading{};
  EvaluationOptions options{};
  std::optional<Breakdown::By> by{};
  // If given, the model's own path. A private copy of its latest checkpoint is then evaluated, and
  // learns each episode once that has been scored.
  std::optional<std::filesystem::path> adapt{};
  bool keep_targets = false;  // keeps the work on one thread
};

// The options of everything that evaluates.
std::vector<Option> evaluation_options(EvaluateRequest& request);

struct EvaluateResult {
  Tally total{};
  bool grouped = false;     // the request had `by`
  Breakdown breakdown;      // if it had not, by whichever months are known
  TargetResults targets{};  // with `keep_targets`
  // Of the input's bytes. Above 0, the scores are too good.
  double share_in_training = 0;
  std::string first_file_in_training{};
};

// Measures how well a model predicts the source. Throws if that holds no text. `on_progress` is
// called many times a second, on the caller's thread.
EvaluateResult evaluate(
    const Model& stored, const EvaluateRequest& request,
    const OnProgress& on_progress = [](const InputProgress&) {});

}  // namespace catena
