#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/predict.h"

namespace catena {

// What every verb of catpredict is given.
struct PredictRequest {
  std::vector<std::string> inputs;
  InputOptions reading;
  bool json = false;
  bool quiet = false;

  std::optional<std::string> left;  // of a gap, or the prefix to complete
  std::optional<std::string> right;
  uint32_t top = kUsualCandidates;
  uint32_t words = 1;

  uint32_t threads = 1;
  double threshold = 0;
  size_t oddest = 0;  // 0 for every line
};

void run_segment(const Model& model, const PredictRequest& request);
void run_fill(const Model& model, const PredictRequest& request);
void run_complete(const Model& model, const PredictRequest& request);
void run_score(const Model& model, const PredictRequest& request);

}  // namespace catena
