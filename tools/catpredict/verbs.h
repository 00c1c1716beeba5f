#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/api/filter.h"
#include "engine/api/predict.h"

namespace catena {

// What every verb of catpredict is given.
struct PredictRequest {
  std::vector<std::string> inputs;
  FilterRequest filter;  // its `records` say how every verb reads
  bool json = false;
  bool quiet = false;

  std::optional<std::string> left;  // of a gap, or the prefix to complete
  std::optional<std::string> right;
  uint32_t top = kUsualCandidates;
  uint32_t words = 1;

  std::vector<std::string> models;  // to choose among
  std::string per;                  // "line", "record", or empty for the default
  double threshold = 0;
  size_t oddest = 0;  // 0 for every line
};

void run_segment(const Model& model, const PredictRequest& request);
void run_fill(const Model& model, const PredictRequest& request);
void run_complete(const Model& model, const PredictRequest& request);
void run_score(const Model& model, const PredictRequest& request);
void run_score_records(const Model& model, const PredictRequest& request);
void run_which(const PredictRequest& request);
// Returns a remark on what was kept.
std::string run_filter(const Model& model, const PredictRequest& request);

}  // namespace catena
