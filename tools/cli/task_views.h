#pragma once

#include "engine/tasks/classifier.h"
#include "engine/tasks/lifelong.h"
#include "tools/cli/output.h"

namespace catena {

// What to show of each prediction. `top` and `least_probability` need a calibrated task.
struct PredictionView {
  bool evidence = false;
  size_t top = 0;  // how many classes to list, with their probabilities
  double least_probability = 0;

  bool admits(const tasks::Prediction& prediction, uint32_t label) const {
    return least_probability == 0 || prediction.probabilities[label] >= least_probability;
  }
  std::vector<uint32_t> top_classes(const tasks::Prediction& prediction) const;
};

// The results of tasks as JSON. Scripts rely on these names; docs/reference/tasks.md lists them.
Json json_of(const tasks::TaskSummary& task);
Json json_of(const tasks::Learned& learned);
Json json_of(const tasks::Prediction& prediction, const tasks::Classes& classes,
             const PredictionView& view, const std::string* id = nullptr);
Json json_of(const tasks::Confusion& confusion);
Json json_of(const tasks::LifelongReport& report);

}  // namespace catena
