#pragma once

#include "engine/inspection/census.h"
#include "engine/inspection/listing.h"
#include "engine/inspection/node_report.h"
#include "engine/inspection/phrases.h"

namespace catena {

// What catinspect prints for people.
void print_table(const Model& model);
void print_table(const Census& census);
void print_table(const NodeReport& node);
void print_table(const std::vector<Phrase>& phrases);
void print_table(const std::vector<ListEntry>& entries);

}  // namespace catena
