#pragma once

#include <string_view>

#include "engine/model/model.h"

namespace catena {

// The bits that `model` needs for `text`, which may have many lines, with nothing before it.
double bits_of(const Model& model, std::string_view text);

// Whether most of `text` repeats what stands a little earlier in it, as spam does. Such a text can
// need fewer bits than any prose.
bool is_repetitive(std::string_view text);

}  // namespace catena
