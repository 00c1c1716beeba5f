#pragma once

#include <array>
#include <cstdint>

namespace catena {

// The few numbers that are fitted online, besides those of the byte model. All zero bytes is the
// state before any fitting.

// The weight of each feature by which candidates are ranked, as its distance from a built-in start.
struct RankWeights {
  std::array<float, 16> shifts;
  std::array<float, 16> evidence;
};

constexpr size_t kLengthSteps = 11;

// How long recent targets were, and how long automatic composition makes them.
struct Lengths {
  std::array<float, 64> targets;  // by bytes; the last stands for all longer ones too
  float all_targets;
  uint32_t lengthenings;  // the steps that the length aimed for has taken
  float samples;
  std::array<float, kLengthSteps>
      easy;       // the share of recent stretches of each length that cost few bits
  uint32_t held;  // 1 in a shard, which keeps to the length of the vocabulary that it started from
};

}  // namespace catena
