#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "store/records/tuning.h"

namespace catena {

// The lengths, in characters, that automatic composition can aim for.
constexpr std::array<uint32_t, 13> kAimedLengths = {2, 3, 4, 5, 6, 8, 11, 16, 22, 32, 45, 64, 90};

inline uint32_t aimed_length(const Lengths& lengths) {
  return kAimedLengths[std::min<size_t>(lengths.lengthenings, kAimedLengths.size() - 1)];
}

// At their peak, summed scores cover this share of what ranked ones do.
constexpr float kUnrankedCoverage = 0.45F;

// Notes how a sampled gap went. Matching is length times coverage, and on text of every kind it
// peaks where a little over half of the characters are predicted. So the length grows when
// coverage is surely well above that, and shrinks when it is surely well below.
inline void aim_length(Lengths& lengths, uint32_t characters, bool matched, bool ranked) {
  constexpr float kMemory = 400;
  const float kept = lengths.samples < kMemory ? 1 : 1 - 1 / kMemory;
  lengths.samples = lengths.samples * kept + 1;
  lengths.characters = lengths.characters * kept + characters;
  lengths.matched = lengths.matched * kept + (matched ? characters : 0);
  if (lengths.samples < 50) return;

  const float coverage = lengths.matched / lengths.characters;
  const float doubt = 0.5F / std::sqrt(lengths.samples);
  const uint32_t length = aimed_length(lengths);
  const float scale = ranked ? 1 : kUnrankedCoverage;
  const float ample = (length < 5 ? 0.63F : length < 11 ? 0.6F : 0.8F) * scale;
  if (coverage - doubt > ample && lengths.lengthenings + 1 < kAimedLengths.size()) {
    ++lengths.lengthenings;
  } else if (coverage + 2 * doubt < 0.36F * scale && lengths.lengthenings > 0) {
    --lengths.lengthenings;
  } else {
    return;
  }
  lengths.samples = lengths.characters = lengths.matched = 0;
}

}  // namespace catena
