#pragma once

#include <string_view>

#include "store/records/records.h"

namespace catena {

// Fits the smoothing and the line ends to `text`, which follows `before` and must not have been
// counted yet. Returns the bits that the text cost, each byte scored before it was learned from.
double fit_smoothing(Records& records, std::string_view before, std::string_view text);

}  // namespace catena
