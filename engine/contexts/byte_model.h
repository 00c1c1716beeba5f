#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "engine/model/records.h"

namespace catena {

// The last bytes of a text, as the count trie knows them: nodes[k] is the last k. Valid until the
// counts next change.
struct Context {
  std::array<CountNode, kMaxOrder + 1> nodes;
  uint32_t depth;
  uint32_t known;  // how many bytes there were to go by, up to the order
};

// One context's share in a prediction: P(byte) = (count - discount + escape * lower) / total, where
// `lower` is the probability under the next shorter context.
struct Blend {
  Children children;
  bool by_count;  // the longest context there could be uses counts, the others breadths
  float discount;
  float escape;
  float total;

  float count_at(uint32_t place) const {
    return by_count ? children.nodes[place].count : children.breadths[place];
  }
  float share_at(uint32_t place) const { return std::max(count_at(place) - discount, 0.F); }
};

// The next byte's probability, from the counts: interpolated Kneser-Ney with learned discounts and
// strengths. A view; make a new one when the counts or the smoothing have changed.
class ByteModel {
 public:
  static constexpr float kUniform = 1.F / 256;
  static constexpr float kDiscount = 0.85F;
  static constexpr float kStrength = 0.1F;

  static uint32_t fanout_class(uint32_t fanout) {
    constexpr std::array<uint8_t, 17> kClasses = {0, 0, 1, 2, 3, 3, 4, 4, 4,
                                                  5, 5, 5, 5, 5, 5, 5, 6};
    return kClasses[std::min<uint32_t>(fanout, 16)];
  }

  explicit ByteModel(const Records& records)
      : counts_(records.counts), smoothing_(*records.smoothing), root_(counts_.root()) {}

  uint32_t order() const { return counts_.order(); }

  // After `text`, or nothing at all.
  Context context(std::string_view text = {}) const;
  // After `text`, which begins a line if it is short enough for that to matter.
  Context line_context(std::string_view text) const;

  // The row of the smoothing that applies to one length of a context.
  uint32_t smoothing_row(const Context& context, uint32_t length) const {
    return length == context.known ? order() : length;
  }

  Blend blend(const Context& context, uint32_t length) const {
    const CountNode& node = context.nodes[length];
    const Smoothing::Shift shift =
        smoothing_.shifts[smoothing_row(context, length)][fanout_class(node.fanout)];
    const bool by_count = length == context.known;
    Blend blend{counts_.children(node), by_count, kDiscount + shift.discount,
                kStrength + shift.strength, by_count ? 0.F : node.breadth};
    if (blend.by_count)
      for (uint32_t place = 0; place < node.fanout; ++place) blend.total += blend.count_at(place);
    // Each child has at least 1, unless the counts come from a flawed export or recycling.
    blend.total = std::max<float>(blend.total, node.fanout) + blend.escape;
    blend.escape += blend.discount * node.fanout;
    return blend;
  }

  // Returns P(byte | from), and sets `to`, another object, to the context after it. A caller that
  // knows the probability under the contexts shorter than `shortest` passes it as `lower`.
  float step(const Context& from, uint8_t byte, Context& to, uint32_t shortest = 0,
             float lower = kUniform) const {
    to.nodes[0] = root_;
    to.depth = 0;
    to.known = std::min(from.known + 1, order());
    uint32_t next = shortest;  // a string whose suffix is not counted is no context
    for (uint32_t length = shortest; length <= from.depth && from.nodes[length].fanout > 0;
         ++length) {
      const Blend mix = blend(from, length);
      const uint32_t place = mix.children.find(byte);
      float share = 0;
      if (place < mix.children.size) {
        share = mix.share_at(place);
        if (length == next && length < order()) {
          to.nodes[to.depth = ++next] = mix.children.nodes[place];
          counts_.prefetch_children(to.nodes[to.depth]);
        }
      }
      const float scale = 1 / mix.total;
      lower = share * scale + mix.escape * scale * lower;
    }
    return lower;
  }

  float probability(const Context& context, uint8_t byte) const {
    Context unused;
    return step(context, byte, unused);
  }

  // The next byte's probabilities, from the longest context down until what is left to share out
  // is less than `neglect`. Each is thus too low by less than that.
  struct Forecast {
    std::array<float, 256> probability{};
    std::array<uint8_t, 257> bytes{};  // those with any
    uint32_t size = 0;
  };
  void forecast(const Context& context, float neglect, Forecast& forecast) const;

 private:
  const CountTrie& counts_;
  const Smoothing& smoothing_;
  CountNode root_;
};

}  // namespace catena
