#pragma once

#include <string_view>
#include <vector>

#include "engine/model/records.h"

namespace catena {

// Scores `text`, which the counts must not hold yet, and moves `smoothing` and `line_ends` towards
// what would have suited it. They may be the records' own. Returns the bits that each byte cost.
std::vector<float> fit_smoothing(const Records& records, std::string_view before,
                                 std::string_view text, Smoothing& smoothing, LineEnds& line_ends);

}  // namespace catena
