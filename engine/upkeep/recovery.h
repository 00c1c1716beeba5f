#pragma once

#include <string_view>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// A stretch of a text, in bytes.
struct Run {
  size_t begin;
  size_t end;
};

// The stretches of `text` that the model produces by itself: given all of the text before one, its
// first choice is right at every step to the stretch's end.
std::vector<Run> runs_produced(const Model& model, std::string_view text);

}  // namespace catena
