#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/training/corpus.h"

namespace catena {

// One run of training. Unlike settings, none of this is stored with the model.
struct TrainingPlan {
  std::vector<std::string> inputs;
  Feed feed;  // in place of inputs
  InputOptions reading;
  uint32_t passes = 1;
  bool compose_every_pass = false;
  uint32_t threads = 1;  // learning uses two at most, and tests use all
  std::vector<std::string> test_inputs;
  std::string test_months;  // of the test inputs; all if empty
  uint64_t test_every = 0;  // in episodes; 0 for intervals that grow with the clock
  // In seconds. If absent, a minute, or longer if checkpoints would take over 5% of the time.
  std::optional<double> checkpoint_every;
};

}  // namespace catena
