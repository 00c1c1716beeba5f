#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "engine/model/records.h"

// How long automatic composition makes its categories. Matching is length times coverage, and on
// text of every kind it peaks at the length of which about half the gaps can be filled.
namespace catena {

// In characters.
constexpr std::array<uint32_t, kLengthSteps> kAimedLengths = {2, 3, 4, 5, 6, 8, 11, 16, 22, 32, 45};

inline uint32_t aimed_length(const Lengths& lengths) {
  return kAimedLengths[std::min<size_t>(lengths.lengthenings, kLengthSteps - 1)];
}

// Long fixed wording between fields, as in a log. It is best cut where the fields end, and not to
// one length.
inline bool is_formulaic(const Lengths& lengths) {
  static_assert(kAimedLengths[8] == 22);
  return lengths.easy[8] > 0.2F;
}

// The step of the greatest length that is easy often enough, were each so much more often.
uint32_t fitting_step(const Lengths& lengths, float more_often);

// Aims by what each byte of a sample cost, which tells of all lengths at once: a stretch is easy
// to fill in if it cost few bits.
void aim_by_bits(Lengths& lengths, std::string_view sample, std::span<const float> bits,
                 bool as_bytes);

// Without byte counts: takes a step up or down, by how the recent episodes went.
void aim_by_outcomes(Records& records);

}  // namespace catena
