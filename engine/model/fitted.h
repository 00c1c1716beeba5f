#pragma once

#include <array>
#include <cstdint>

#include "store/records/count_trie.h"

namespace catena {

// The few numbers that are fitted online. Each is kept as its distance from a built-in start, so
// all zero bytes is a valid, untuned state.

// How far a context's counts are trusted, by its length and by how many bytes have followed it.
struct Smoothing {
  struct Shift {
    float discount;
    float strength;
  };
  std::array<std::array<Shift, 7>, kMaxOrder + 1> shifts;
};

// By column, the log odds that a space ends the line, beyond what the counts expect.
struct LineEnds {
  std::array<float, 128> log_odds;
  std::array<float, 128> evidence;
};

// The weight of each feature by which candidates are ranked.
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
  std::array<float, kLengthSteps> easy;  // the share of recent stretches of each length that were
  uint32_t held;  // 1 in a shard, which keeps to the length of the vocabulary that it started from
};

}  // namespace catena
