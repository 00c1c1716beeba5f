// The vector code for edge groups. Highway includes this file once for each target.
#if defined(CATENA_EDGE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CATENA_EDGE_VECTORS_INL_H
#undef CATENA_EDGE_VECTORS_INL_H
#else
#define CATENA_EDGE_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "engine/learning/update_rule.h"

#define CATENA_INLINE HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace catena::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Edges are taken a run at a time. Most groups fit one run, which spares a loop's wrong guesses.
// A run may overhang its block, which Region::kOverhang allows.
constexpr uint32_t kRun = 32;
using TargetLanes = hn::CappedTag<uint32_t, kRun>;
using WeightLanes = hn::CappedTag<uint16_t, kRun>;

template <class Tag>
HWY_INLINE uint32_t bits_of(Tag tag, hn::Mask<Tag> mask) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  (void)tag;
  return mask.raw;
#else
  uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  uint32_t bits = 0;
  hwy::CopyBytes<sizeof bits>(bytes, &bits);
  return bits;
#endif
}

template <class Tag>
HWY_INLINE hn::Mask<Tag> mask_of(Tag tag, uint64_t bits) {
  return hn::LoadMaskBits(tag, reinterpret_cast<const uint8_t*>(&bits));
}

// A bit for each edge of the run that starts at `run` and has an index below `end`.
HWY_INLINE uint32_t below(uint32_t run, uint32_t end) {
  return (uint64_t{1} << std::min(end - std::min(run, end), kRun)) - 1;
}

template <class Tag>
HWY_INLINE void store_where(Tag tag, hn::Mask<Tag> mask, hn::Vec<Tag> lanes, hn::TFromD<Tag>* to) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  hn::BlendedStore(lanes, mask, tag, to);
#else
  hn::StoreU(hn::IfThenElse(mask, lanes, hn::LoadU(tag, to)), tag, to);
#endif
}

// The index of the edge to `target`, or `size` if there is none.
HWY_INLINE uint32_t find_edge(const CategoryId* targets, uint32_t size, CategoryId target) {
  const TargetLanes tag;
  const auto* ids = reinterpret_cast<const uint32_t*>(targets);
  const auto wanted = hn::Set(tag, static_cast<uint32_t>(target));
  for (uint32_t run = 0;; run += kRun) {
    uint64_t hits = 0;
    for (uint32_t lane = 0; lane < kRun; lane += hn::Lanes(tag))
      hits |= bits_of(tag, hn::Eq(hn::LoadU(tag, ids + run + lane), wanted)) << lane;
    if (size <= run + kRun || hits != 0)
      return std::min<uint32_t>(run + std::countr_zero(hits | uint64_t{1} << kRun), size);
  }
}

// Copies out each edge's target and vote, and up to a run of rubbish after them.
HWY_INLINE void cast_votes(MutableEdges edges, uint32_t rating, uint32_t* ids, int32_t* votes) {
  const TargetLanes tag;
  const hn::RebindToSigned<TargetLanes> vote_tag;
  const hn::Rebind<uint16_t, TargetLanes> weight_tag;
  uint32_t run = 0;
  do {
    for (uint32_t lane = 0; lane < kRun; lane += hn::Lanes(tag)) {
      const uint32_t at = run + lane;
      hn::StoreU(hn::LoadU(tag, reinterpret_cast<uint32_t*>(edges.targets) + at), tag, ids + at);
      const auto weights = hn::PromoteTo(vote_tag, hn::LoadU(weight_tag, edges.weights + at));
      hn::StoreU(hn::ShiftRight<kVoteShift>(hn::Mul(weights, hn::Set(vote_tag, rating))), vote_tag,
                 votes + at);
    }
  } while ((run += kRun) < edges.size);
}

// The highest of `count` scores, which a run of zeros must follow, or 0 if that is higher.
HWY_INLINE int32_t highest(const int32_t* scores, uint32_t count) {
  const hn::RebindToSigned<TargetLanes> tag;
  auto best = hn::Zero(tag);
  for (uint32_t at = 0; at < count; at += hn::Lanes(tag))
    best = hn::Max(best, hn::LoadU(tag, scores + at));
  return hn::GetLane(hn::MaxOfLanes(tag, best));
}

HWY_INLINE uint32_t highest_id_with(int32_t score, const uint32_t* ids, const int32_t* scores,
                                    uint32_t count) {
  const TargetLanes tag;
  auto best = hn::Zero(tag);
  for (uint32_t at = 0; at < count; at += hn::Lanes(tag)) {
    const auto equal =
        hn::Eq(hn::LoadU(tag, reinterpret_cast<const uint32_t*>(scores) + at), hn::Set(tag, score));
    best = hn::Max(best, hn::IfThenElseZero(equal, hn::LoadU(tag, ids + at)));
  }
  return hn::GetLane(hn::MaxOfLanes(tag, best));
}

// Both are counts of edges, and so places in the group.
struct Standing {
  uint32_t survivors = 0;
  uint32_t heavier = 0;
};

// How many edges weigh at least `survival`, and how many more than `weight`.
HWY_INLINE Standing standing_in(MutableEdges edges, uint32_t survival, uint32_t weight) {
  const WeightLanes tag;
  Standing standing;
  const auto count_run = [&](uint32_t run) CATENA_INLINE {
    uint32_t surviving = 0, heavier = 0;
    for (uint32_t lane = 0; lane < kRun; lane += hn::Lanes(tag)) {
      const auto weights = hn::LoadU(tag, edges.weights + run + lane);
      surviving |= bits_of(tag, hn::Gt(weights, hn::Set(tag, survival - 1))) << lane;
      heavier |= bits_of(tag, hn::Gt(weights, hn::Set(tag, weight))) << lane;
    }
    standing.survivors += std::popcount(surviving & below(run, edges.size));
    standing.heavier += std::popcount(heavier & below(run, edges.size));
  };
  count_run(0);
  for (uint32_t run = kRun; run < edges.size; run += kRun) count_run(run);
  return standing;
}

// Applies UpdateRule::decayed to every weight, and moves the edges in [gap, last) one place down.
// The edge at `last` is lost, and the one at `gap` is left for the caller to set.
HWY_INLINE void decay_and_open_gap(MutableEdges edges, uint32_t rate, uint16_t dither, uint32_t gap,
                                   uint32_t last) {
  const TargetLanes id_tag;
  const WeightLanes tag;
  const auto decay_run = [&](uint32_t run) CATENA_INLINE {
    const uint32_t moves = below(run, last + 1) & ~below(run, gap), used = below(run, edges.size);
    uint16_t* const weights = edges.weights + run;
    uint32_t* const ids = reinterpret_cast<uint32_t*>(edges.targets) + run;
    for (int lane = kRun; (lane -= hn::Lanes(tag)) >= 0;) {
      const auto from =
          hn::IfThenElse(mask_of(tag, moves >> lane), hn::LoadU(tag, weights + lane - 1),
                         hn::LoadU(tag, weights + lane));
      const auto step =
          hn::MulHigh(hn::SaturatedAdd(from, hn::Set(tag, dither)), hn::Set(tag, rate));
      store_where(tag, mask_of(tag, used >> lane), hn::Sub(from, step), weights + lane);
    }
    for (int lane = kRun; (lane -= hn::Lanes(id_tag)) >= 0;)
      store_where(id_tag, mask_of(id_tag, moves >> lane), hn::LoadU(id_tag, ids + lane - 1),
                  ids + lane);
  };
  // From the end, so that each vector is read before its neighbour overwrites it.
  for (uint32_t run = (edges.size - 1) / kRun * kRun; run > 0; run -= kRun) decay_run(run);
  decay_run(0);
}

}  // namespace catena::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
