#pragma once

#include "store/records/records.h"

namespace catena {

// Throws Unsound at the first invariant of docs/internals/records.md that the records break. Reads
// them all.
void check_records(const Records& records);

}  // namespace catena
