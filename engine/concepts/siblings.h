#pragma once

#include <vector>

#include "engine/concepts/pattern_search.h"

namespace catena {

// Learns which words are values. Returns the patterns that differ from what `search` was started
// with only in places where, between them, they show enough different words to make a slot. Fewer
// are enough after wording that leads to a slot elsewhere, in the table or in `guide`.
std::vector<PatternRef> find_siblings(PatternSearch& search, const PatternTable* guide);

}  // namespace catena
