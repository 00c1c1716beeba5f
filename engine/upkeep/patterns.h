#pragma once

#include "engine/upkeep/secret.h"
#include "schema/capnp_prelude.h"
#include "schema/export.capnp.h"
#include "store/records/pattern_table.h"

// What forgetting, merging, exporting and importing do with the patterns of a log.
namespace catena {

// A word of a template that gives the secret away becomes a slot, and such an example is emptied. A
// pattern that still gives it away is removed.
void erase_from_patterns(PatternTable& table, const Secret& secret);

// Adds the patterns of `from` as if its lines had come after those of `into`. An empty table takes
// them with their ids.
void merge_patterns(PatternTable& into, const PatternTable& from);

void export_patterns(const PatternTable& table, std::span<const PatternRef> refs,
                     schema::ExportPatterns::Builder to);
// Throws CorruptData.
void import_patterns(schema::ExportPatterns::Reader from, PatternTable& table);

}  // namespace catena
