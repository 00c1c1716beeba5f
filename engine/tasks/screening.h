#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/tasks/storage/task_store.h"

// Which stored tasks a new one may draw on.
namespace catena::tasks {

// With more rows than this, a task has little to gain, and automatic transfer takes nothing.
inline constexpr size_t kMostRowsToTransfer = 1000;

struct Screening {
  std::vector<SourceTask> accepted;
  std::vector<Contribution> passed_over;
};

// `target` needs its layout, options, settings and sizes. Tasks named in `excluded` are not
// considered.
Screening screen_sources(const TaskStore& store, const TaskSummary& target,
                         const Examples& examples, const FeatureSpace& space,
                         std::span<const std::string> excluded);

}  // namespace catena::tasks
