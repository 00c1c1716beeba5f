#pragma once

#include <functional>

#include "engine/model/model.h"

namespace catena {

// Removes the categories that `condemned` picks, with every edge from or to them, and frees their
// space for reuse. Those in the learner's window stay. Takes time in proportion to the model.
// Returns how many went.
uint64_t remove_categories(MutableModel& model, const std::function<bool(CategoryId)>& condemned);

// Ends the recycling period if it is over at `clock`, removing the composed categories that lived
// through it and were seen too seldom.
void recycle_if_due(MutableModel& model, uint64_t clock);

}  // namespace catena
