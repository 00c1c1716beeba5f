#pragma once

#include <cstdint>
#include <functional>

#include "store/records/counts.h"

// Keeping the counts within a size, alone or when two are added up.
namespace catena {

// Drops the least frequent n-grams until Counts::bytes() is at most `bytes`. What stays fades, so
// that new text can still earn a place. The result depends only on what is counted.
void prune_counts(Counts& counts, uint64_t bytes);

// Adds `from` to `into`, which must have the same order, as if that had counted both texts. If both
// would not fit `bytes`, each gives up its least frequent n-grams. `on_share` gets the share done.
void merge_counts(Counts& into, const Counts& from, uint64_t bytes,
                  const std::function<void(double)>& on_share);

}  // namespace catena
