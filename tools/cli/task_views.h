#pragma once

#include "engine/tasks/classifier.h"
#include "engine/tasks/lifelong.h"
#include "tools/cli/output.h"

namespace catena {

// The results of tasks as JSON. Scripts rely on these names; docs/reference/tasks.md lists them.
Json json_of(const tasks::TaskSummary& task);
Json json_of(const tasks::Learned& learned);
Json json_of(const tasks::Prediction& prediction, const tasks::Classes& classes, bool evidence);
Json json_of(const tasks::Confusion& confusion);
Json json_of(const tasks::LifelongReport& report);

}  // namespace catena
