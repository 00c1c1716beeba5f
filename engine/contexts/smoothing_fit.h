#pragma once

#include <span>

#include "engine/contexts/smoothing.h"

namespace catena {

// One step up the gradient of a byte's log probability, given what each table held of it.
void fit_discounts(std::span<const Observed> by_table, Smoothing& smoothing);

// One step towards whether a space or line feed in this column `ended` the line, of which the
// probability was `expected`.
void fit_line_end(LineEnds& line_ends, uint32_t column, float expected, bool ended);

}  // namespace catena
