#pragma once

#include "store/records/records.h"

namespace catena {

// Moves the blocks in use together, each into the smallest size that holds it, and gives the rest
// back. Works in place. It changes only where things lie, so the model learns on as it would have.
void pack(Records& records);

}  // namespace catena
