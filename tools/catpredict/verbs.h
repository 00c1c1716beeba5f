#pragma once

#include <string>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// What every verb of catpredict is given.
struct PredictRequest {
  std::vector<std::string> inputs;
  InputOptions reading;
  bool json = false;
  bool quiet = false;
};

void run_segment(const Model& model, const PredictRequest& request);

}  // namespace catena
