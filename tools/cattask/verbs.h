#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/examples/example_input.h"
#include "engine/tasks/storage/task.h"
#include "tools/cli/task_views.h"

namespace catena {

// The command line, parsed.
struct TaskRequest {
  std::string model;
  std::string task;
  std::vector<std::string> files;
  std::vector<std::string> names;  // of tasks to list or remove
  std::vector<std::string> tests;
  tasks::ReadOptions reading;
  tasks::TaskOptions options;
  tasks::SolverOptions solver;
  bool add = false;
  bool replace = false;
  PredictionView view;
  std::optional<uint32_t> undone;  // a batch
  uint32_t seed = 1;
  bool json = false;
  bool quiet = false;
  std::function<void(std::string_view)> say;  // a remark
};

void run_learn(const TaskRequest& request);
void run_restore(const TaskRequest& request);
void run_predict(const TaskRequest& request);
void run_eval(const TaskRequest& request);
void run_list(const TaskRequest& request);
void run_remove(const TaskRequest& request);
void run_lifelong(const TaskRequest& request);

}  // namespace catena
