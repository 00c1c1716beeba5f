#pragma once

#include <cstdint>

// What a user may ask of one query, through any interface. These bound its time.
namespace catena {

inline constexpr uint32_t kMostCandidates = 1000;
inline constexpr uint32_t kMostWords = 32;

}  // namespace catena
