#pragma once

#include <functional>

#include "engine/model/records.h"
#include "engine/model/settings.h"
#include "engine/model/stream.h"

namespace catena {

// Removes the categories that `goes` picks, with every edge from or to them. Those in the learner's
// window stay. The rest keep their order and get new ids, with no gaps. Takes time in proportion to
// the model, so remove many at once. Returns how many went.
uint64_t remove_categories(Records& records, Stream& stream,
                           const std::function<bool(CategoryId)>& goes);

// Ends the recycling period if it is over at `clock`, removing the composed categories that lived
// through it and were seen too seldom.
void recycle_if_due(Records& records, Stream& stream, const Settings& settings, uint64_t clock);

}  // namespace catena
