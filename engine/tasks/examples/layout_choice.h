#pragma once

#include <span>

#include "engine/input/record_input.h"
#include "engine/tasks/examples/example_builder.h"

namespace catena::tasks {

// Settles the layout of a new task from its first records, at least one: which field has the
// labels, and which are texts, numbers and names.
void choose_layout(std::span<const Record> records, const RecordQuery& query,
                   ExampleBuilder& builder);

}  // namespace catena::tasks
