#pragma once

#include <string>

#include "engine/tasks/storage/task_store.h"

namespace catena::tasks {

// Fits the task's probabilities by cross-validation on a sample of `examples`, its rows in use.
// Each fold is learned as the task was, transfer included. `pool` holds the sources of
// task.borrowed; without it, it is made here.
Calibration calibrate(const Task& task, const Examples& examples, const SolverOptions& solver,
                      SourcePool* pool = nullptr);

// Loads a task that can give probabilities. One that 0.1.0 stored is calibrated now, in memory.
Task load_calibrated(const TaskStore& store, const std::string& name);

}  // namespace catena::tasks
