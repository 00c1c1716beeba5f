#pragma once

#include "engine/api/inspect.h"

namespace catena {

// What catinspect prints for people.
void print_table(const ModelSummary& summary);
void print_table(const Census& census);
void print_table(const NodeReport& node);
void print_table(const std::vector<Phrase>& phrases);
void print_table(const std::vector<ListEntry>& entries);

}  // namespace catena
