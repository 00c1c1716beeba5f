#pragma once

#include <cstdint>
#include <vector>

#include "engine/tasks/storage/task.h"

namespace catena::tasks {

// Whether added rows follow another rule than the earlier ones.
struct Drift {
  bool detected = false;
  double error = 0;                // of the stored task on the added rows of its classes
  double expected_error = 0;       // on earlier rows; if there is drift, when they are held out
  std::vector<uint32_t> outdated;  // earlier rows to set aside, in order
};

// `all` holds the stored task's rows and then the added ones, with their features counted.
Drift examine_drift(const Task& stored, const Examples& all, const SolverOptions& solver);

}  // namespace catena::tasks
