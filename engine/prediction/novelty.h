#pragma once

#include <string_view>

#include "engine/concepts/line_score.h"
#include "engine/model/model.h"

namespace catena {

// Scores a line by itself, so its place in the input does not matter.
LineScore score_line(const Model& model, std::string_view line);

}  // namespace catena
