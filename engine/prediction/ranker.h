#pragma once

#include <array>
#include <cmath>
#include <string_view>

#include "engine/model/records.h"

namespace catena {

// A text that might fill a gap, and the evidence for it.
struct Filler {
  std::string_view text;
  CategoryId category;
  double left_fit;   // P(text | left)
  double right_fit;  // P(right | left + text) / P(right)
  float recall;      // its summed score, if the edges proposed it
  float length_share;
  float frequency;
};

// The share of recent targets that had so many bytes. Never 0.
inline float length_share(const Lengths& lengths, size_t bytes) {
  return lengths.targets[std::min(bytes, lengths.targets.size() - 1)] / (lengths.all_targets + 1) +
         1e-4F;
}

using RankFeatures = std::array<float, 5>;

inline RankFeatures features_of(const Filler& filler) {
  return {static_cast<float>(std::log(filler.left_fit)),
          static_cast<float>(std::log(filler.right_fit)), std::log1p(30 * filler.recall),
          std::log(filler.length_share), std::log1p(filler.frequency)};
}

// The logarithm of the odds of a filler with these features, up to a constant.
inline float rank_score(const RankWeights& weights, const RankFeatures& features) {
  constexpr RankFeatures kStart = {0.72F, 0.66F, 0.55F, 0.6F, 0.1F};
  float score = 0;
  for (size_t i = 0; i < features.size(); ++i)
    score += (kStart[i] + weights.shifts[i]) * features[i];
  return score;
}

}  // namespace catena
