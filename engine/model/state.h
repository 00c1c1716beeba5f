#pragma once

#include <string>
#include <string_view>

#include "engine/model/fingerprints.h"
#include "engine/model/settings.h"
#include "engine/model/stream.h"

namespace catena {

// What a checkpoint holds besides the arenas.
struct State {
  Settings settings;
  Stream stream;
  Bookmark bookmark{};
};

std::string encode(const State& state);
State decode_state(std::string_view bytes);

}  // namespace catena
