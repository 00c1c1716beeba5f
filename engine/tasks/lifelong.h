#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/tasks/learner.h"

// Learns a sequence of tasks, and measures what each gains from the others.
namespace catena::tasks {

struct TaskData {
  std::string name;
  Examples examples;
  std::optional<Examples> test;  // without it, a third of each class is held out
};

// Balanced accuracies on the task's test rows, after learning from `rows` rows.
struct CurvePoint {
  uint64_t rows = 0;
  double alone = 0;
  double with_earlier = 0;  // tasks as sources
  double with_all = 0;      // the other tasks, the later ones too
};

struct TaskCurve {
  std::string name;
  std::vector<CurvePoint> curve;  // the last point is the task as stored
  // Of the stored task, once the whole sequence has been learned.
  double accuracy = 0;
  double balanced_accuracy = 0;
  // Means over the curve.
  double forward_transfer = 0;   // with_earlier - alone
  double backward_transfer = 0;  // with_all - with_earlier
};

// Means over the tasks. The first has no part in forward transfer, nor the last in backward.
struct LifelongReport {
  std::vector<TaskCurve> tasks;
  double mean_accuracy = 0;
  double mean_balanced_accuracy = 0;
  double forward_transfer = 0;
  double backward_transfer = 0;
};

// Stores each task as it is learned. `seed` picks the rows held out and those of each point.
LifelongReport run_lifelong(TaskStore& store, std::vector<TaskData> tasks,
                            const TaskOptions& options, Existing existing, uint32_t seed,
                            const SolverOptions& solver);

}  // namespace catena::tasks
