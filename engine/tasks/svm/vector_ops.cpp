#include "engine/tasks/svm/vector_ops.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/tasks/svm/vector_ops.cpp"
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_ALL_SVE)
#define HWY_ALL_SVE (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)  // cannot form arrays
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace catena::tasks::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Doubles = hn::ScalableTag<double>;

// A tile's sums fill the registers: 24 of 32, or 12 of 16.
constexpr size_t kTileQueries = 6;
constexpr size_t kTileVectors = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <Pairing kPairing, size_t kQueries>
HWY_NOINLINE void pair_tile(const float* panel, size_t width, const float* queries,
                            float* const* out, size_t offset) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  hn::Vec<Floats> sums[kQueries * kTileVectors];
#pragma GCC unroll 24
  for (auto& sum : sums) sum = hn::Zero(d);
  for (size_t column = 0; column < width; ++column, panel += kPanelRows) {
#pragma GCC unroll 6
    for (size_t q = 0; q < kQueries; ++q) {
      const auto query = hn::Set(d, queries[q * width + column]);
#pragma GCC unroll 4
      for (size_t v = 0; v < kTileVectors; ++v) {
        const auto row = hn::Load(d, panel + v * lanes);
        auto& sum = sums[q * kTileVectors + v];
        sum = kPairing == Pairing::product ? hn::MulAdd(query, row, sum)
                                           : hn::MulAdd(query - row, query - row, sum);
      }
    }
  }
#pragma GCC unroll 24
  for (size_t i = 0; i < kQueries * kTileVectors; ++i)
    hn::StoreU(sums[i], d, out[i / kTileVectors] + offset + i % kTileVectors * lanes);
}

template <Pairing kPairing>
void pair_all(const float* panels, size_t count, size_t width, const float* queries,
              std::span<float* const> out) {
  for (size_t row = 0; row < count; row += kTileVectors * hn::Lanes(Floats())) {
    const float* panel = panels + row / kPanelRows * kPanelRows * width + row % kPanelRows;
    size_t q = 0;
    for (; q + kTileQueries <= out.size(); q += kTileQueries)
      pair_tile<kPairing, kTileQueries>(panel, width, queries + q * width, &out[q], row);
    for (; q < out.size(); ++q)
      pair_tile<kPairing, 1>(panel, width, queries + q * width, &out[q], row);
  }
}

void pair_with_panels(Pairing pairing, const float* panels, size_t count, size_t width,
                      const float* queries, std::span<float* const> out) {
  if (pairing == Pairing::product) {
    pair_all<Pairing::product>(panels, count, width, queries, out);
  } else {
    pair_all<Pairing::squared_distance>(panels, count, width, queries, out);
  }
}

void products_to_distances(float* values, size_t count, float norm, const float* norms) {
  const Floats d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto both = hn::Set(d, norm) + hn::LoadU(d, norms + i);
    const auto distance = hn::MulAdd(hn::Set(d, -2), hn::LoadU(d, values + i), both);
    hn::StoreU(hn::Max(distance, hn::Zero(d)), d, values + i);
  }
}

void distances_to_rbf(float* values, size_t count, float gamma) {
  const Floats d;
  const auto floor = hn::Set(d, -80);  // keeps clear of denormal numbers, which are slow
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto exponent = hn::Set(d, -gamma) * hn::LoadU(d, values + i);
    hn::StoreU(hn::Exp(d, hn::Max(exponent, floor)), d, values + i);
  }
}

HWY_INLINE hn::Vec<Doubles> widen(const float* values) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), values));
}

// The greatest value offered and its place; of equals the first, whatever the vector's length.
class Greatest {
 public:
  HWY_INLINE Greatest()
      : best_(hn::Set(d, -INFINITY)), where_(hn::Zero(d)), next_(hn::Iota(d, 0)) {}
  HWY_INLINE void screened(hn::Vec<Doubles> values) {
    where_ = hn::IfThenElse(values > best_, next_, where_);
    best_ = hn::Max(best_, values);
    next_ += hn::Set(d, static_cast<double>(hn::Lanes(d)));
  }
  HWY_INLINE double value() const { return hn::GetLane(hn::MaxOfLanes(d, best_)); }
  HWY_INLINE size_t place() const {
    const auto places = hn::IfThenElse(best_ == hn::Set(d, value()), where_, next_);
    return static_cast<size_t>(hn::GetLane(hn::MinOfLanes(d, places)));
  }

 private:
  static constexpr Doubles d{};
  hn::Vec<Doubles> best_, where_, next_;
};

Extremes step_and_scan(const ActiveRows& active, double step, const float* first,
                       const float* second) {
  const Doubles d;
  const ActiveRows rows = active;
  Greatest top;
  auto bottom = hn::Set(d, INFINITY);
  for (size_t i = 0; i < rows.count; i += hn::Lanes(d)) {
    const auto change = widen(first + i) - widen(second + i);
    const auto residual = hn::NegMulAdd(hn::Set(d, step), change, hn::LoadU(d, rows.residual + i));
    hn::StoreU(residual, d, rows.residual + i);
    top.screened(residual - hn::LoadU(d, rows.rise_barrier + i));
    bottom = hn::Min(bottom, residual + hn::LoadU(d, rows.fall_barrier + i));
  }
  return {top.place(), top.value(), hn::GetLane(hn::MinOfLanes(d, bottom))};
}

size_t best_partner(const ActiveRows& rows, const Extremes& extremes, const float* kernel_row) {
  const Doubles d;
  const auto top = hn::Set(d, extremes.top);
  const auto own = hn::Set(d, rows.diagonal[extremes.top_row]);
  Greatest gain;
  for (size_t i = 0; i < rows.count; i += hn::Lanes(d)) {
    const auto residual = hn::LoadU(d, rows.residual + i) + hn::LoadU(d, rows.fall_barrier + i);
    const auto gap = hn::Max(top - residual, hn::Zero(d));
    const auto curvature =
        hn::MulAdd(hn::Set(d, -2), widen(kernel_row + i), own + hn::LoadU(d, rows.diagonal + i));
    gain.screened(gap * gap / hn::Max(curvature, hn::Set(d, kLeastCurvature)));
  }
  return gain.place();
}

}  // namespace catena::tasks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace catena::tasks {

HWY_EXPORT(pair_with_panels);
HWY_EXPORT(products_to_distances);
HWY_EXPORT(distances_to_rbf);
HWY_EXPORT(step_and_scan);
HWY_EXPORT(best_partner);

void pair_with_panels(Pairing pairing, const float* panels, size_t count, size_t width,
                      const float* queries, std::span<float* const> out) {
  HWY_DYNAMIC_DISPATCH(pair_with_panels)(pairing, panels, count, width, queries, out);
}

void products_to_distances(float* values, size_t count, float norm, const float* norms) {
  HWY_DYNAMIC_DISPATCH(products_to_distances)(values, count, norm, norms);
}

void distances_to_rbf(float* values, size_t count, float gamma) {
  HWY_DYNAMIC_DISPATCH(distances_to_rbf)(values, count, gamma);
}

Extremes step_and_scan(const ActiveRows& rows, double step, const float* first,
                       const float* second) {
  return HWY_DYNAMIC_DISPATCH(step_and_scan)(rows, step, first, second);
}

size_t best_partner(const ActiveRows& rows, const Extremes& extremes, const float* kernel_row) {
  return HWY_DYNAMIC_DISPATCH(best_partner)(rows, extremes, kernel_row);
}

}  // namespace catena::tasks
#endif
