#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "store/records/edge_group.h"

namespace catena {

// 64 well-mixed bits for an episode. Chance comes from the clock, so it needs no state.
inline uint64_t chance_at(uint64_t clock, uint64_t seed) {
  uint64_t bits = (clock + 1) * 0x9e3779b97f4a7c15 + seed * 0xd1342543de82ef95;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// The paper's Figure 5, in fixed point. The target's edge is boosted by rate / (1 - rate) and then
// all edges decay, which comes to the same and keeps them in order.
struct UpdateRule {
  UpdateRule(double beta, bool ratings)
      : rate(std::lround(beta * kWeightOne)),
        boost(std::lround(beta / (1 - beta) * kWeightOne)),
        survival(std::ceil((beta / 5 * kWeightOne + 1) / (1 - beta))),
        dither_range(std::lround(1 / beta)),
        // The floor leaves room for 5 / beta edges, but an edge seen once lives 1.6 / beta updates.
        edges_per_rating(std::lround((ratings ? 1.5 : 5) / beta)) {}

  // A step of decay can be smaller than the last bit. Adding this first rounds it up or down at
  // random, so that it is right on average.
  uint16_t dither(uint64_t chance) const { return (chance & 0xffff) * dither_range >> 16; }

  uint16_t decayed(uint32_t weight, uint16_t dither) const {
    return std::min(weight - ((weight + dither) * rate >> 16), heaviest());
  }
  uint32_t heaviest() const { return kWeightOne - 1 - dither_range; }

  // How many edges a group may keep.
  uint32_t allowance(uint32_t rating) const {
    return std::clamp(edges_per_rating * rating / kRatingOne, 1U, kMaxGroupSize);
  }

  // Ratings learn from close calls alone, where a small change to them alters the prediction: the
  // target and its best rival are less than one update's weight apart.
  bool is_close(int32_t lead) const { return std::abs(lead) < vote_of(rate, kRatingOne); }

  // A predictor gains as far as it preferred the target to the rival.
  static uint32_t rerated(uint32_t rating, int32_t target_weight, int32_t rival_weight,
                          uint64_t chance) {
    constexpr int kShift = 21;  // so the rating grows by 5/32 of the difference in weight
    const int64_t step = int64_t{5} * rating * (target_weight - rival_weight);
    const auto rounding = static_cast<int64_t>(chance >> (64 - kShift));
    return std::clamp<int64_t>(rating + ((step + rounding) >> kShift), kMinRating, kMaxRating);
  }

  uint32_t rate;
  uint32_t boost;
  uint32_t survival;  // the least weight that is still above the floor once it has decayed
  uint32_t dither_range;
  uint32_t edges_per_rating;
};

}  // namespace catena
