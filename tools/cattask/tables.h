#pragma once

#include <vector>

#include "engine/tasks/classifier.h"
#include "engine/tasks/lifelong.h"
#include "tools/cli/task_views.h"

namespace catena {

// The results of tasks, for people to read.
void print_table(const tasks::TaskSummary& task);
void print_table(const std::vector<tasks::TaskSummary>& all);
void print_table(const tasks::Learned& learned);
void print_table(const tasks::Confusion& confusion);
void print_table(const tasks::LifelongReport& report);
void print_prediction(const tasks::Prediction& prediction, const tasks::Classes& classes,
                      const PredictionView& view, const std::string* id);

}  // namespace catena
