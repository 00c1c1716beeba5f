#pragma once

#include <array>
#include <cstdint>

#include "store/records/category.h"

namespace catena {

// Weights and ratings are fixed-point numbers, so scores are exact and the same on every machine.
constexpr uint32_t kWeightOne = 1 << 16;
constexpr uint32_t kRatingOne = 1 << 11;
constexpr uint32_t kMinRating = (kRatingOne + 9) / 10;
constexpr uint32_t kMaxRating = (1 << 15) - 1;
constexpr uint32_t kMaxGroupSize = (1 << 11) - 1;

// What an edge adds to its target's score. The votes of 128 groups fit 31 bits.
constexpr int kVoteShift = 8;
constexpr uint32_t kScoreOne = kWeightOne * kRatingOne >> kVoteShift;
constexpr int32_t vote_of(uint32_t weight, uint32_t rating) {
  return static_cast<int32_t>(weight * rating >> kVoteShift);
}

// How many edges a block of each size class holds.
constexpr std::array<uint16_t, 32> kGroupCapacity = {
    0, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048};

// One category's edges at one position. Its block holds `capacity` targets, then as many 16-bit
// weights. The first `size` of each are edges, heaviest first; the rest mean nothing.
struct EdgeGroup {
  uint64_t block : 33;
  uint64_t size_class : 5;
  uint64_t size : 11;
  uint64_t rating : 15;

  uint32_t capacity() const { return kGroupCapacity[size_class]; }
};
static_assert(sizeof(EdgeGroup) == 8);

// A group's edges where they lie. Valid until any group next changes its size class.
template <class Id, class Weight>
struct EdgeSpan {
  Id* targets;
  Weight* weights;
  uint32_t size;
};
using Edges = EdgeSpan<const CategoryId, const uint16_t>;
using MutableEdges = EdgeSpan<CategoryId, uint16_t>;

}  // namespace catena
