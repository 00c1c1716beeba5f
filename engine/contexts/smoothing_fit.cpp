#include "engine/contexts/smoothing_fit.h"

#include <cmath>

#include "engine/contexts/text_scorer.h"

namespace catena {
namespace {

constexpr float kSmoothingRate = 0.01F;

// One step up the gradient of log P(byte | context).
void fit_blends(const ByteModel& model, const Context& context, uint8_t byte,
                Smoothing& smoothing) {
  struct Level {
    Blend mix;
    bool seen;
    float lower, probability;
  };
  std::array<Level, kMaxOrder + 1> levels;
  uint32_t count = 0;
  float probability = ByteModel::kUniform;
  for (; count <= context.depth && context.nodes[count].fanout > 0; ++count) {
    const Blend mix = model.blend(context, count);
    const uint32_t place = mix.children.find(byte);
    const bool seen = place < mix.children.size;
    const float lower = probability;
    probability = ((seen ? mix.share_at(place) : 0) + mix.escape * lower) / mix.total;
    levels[count] = {mix, seen, lower, probability};
  }

  float slope = 1 / std::max(probability, 1e-30F);
  while (count-- > 0) {
    const Level& level = levels[count];
    const auto fanout = static_cast<float>(level.mix.children.size);
    Smoothing::Shift& shift =
        smoothing.shifts[model.smoothing_row(context, count)][ByteModel::fanout_class(fanout)];
    float discount = ByteModel::kDiscount + shift.discount;
    float strength = ByteModel::kStrength + shift.strength;
    slope /= level.mix.total;
    const float by_discount = slope * (fanout * level.lower - (level.seen ? 1 : 0));
    // Scaled, since a strength matters less the larger it and the context are.
    const float by_strength =
        slope * (level.lower - level.probability) * (1 + std::abs(strength)) * (1 + fanout) / 2;
    slope *= level.mix.escape;

    // Within these limits every probability stays positive.
    discount =
        std::clamp(discount + kSmoothingRate * std::clamp(by_discount, -4.F, 4.F), 0.02F, 0.995F);
    strength = std::clamp(strength + kSmoothingRate * std::clamp(by_strength, -8.F, 8.F),
                          -0.95F * discount, 1000.F);
    shift = {discount - ByteModel::kDiscount, strength - ByteModel::kStrength};
  }
}

// A doubled Newton step of logistic regression. Evidence is capped, so the odds can follow a new
// layout.
void fit_line_end(LineEnds& line_ends, uint32_t column, float expected, bool ended) {
  float& evidence = line_ends.evidence[column];
  evidence = std::min(evidence + expected * (1 - expected), 30.F);
  const float step = 2 * ((ended ? 1.F : 0.F) - expected) / (evidence + 1);
  line_ends.log_odds[column] = std::clamp(line_ends.log_odds[column] + step, -8.F, 8.F);
}

}  // namespace

std::vector<float> fit_smoothing(const Records& records, std::string_view before,
                                 std::string_view text, Smoothing& smoothing, LineEnds& line_ends) {
  TextScorer scorer(records, before);
  std::vector<float> bits;
  bits.reserve(text.size());
  for (const uint8_t byte : text) {
    const Context context = scorer.context();
    const uint32_t column = scorer.column();
    bits.push_back(-std::log2(scorer.read(byte)));
    fit_blends(scorer.model(), context, byte, smoothing);
    if (byte == ' ' || byte == '\n')
      fit_line_end(line_ends, column, scorer.line_end_share(), byte == '\n');
  }
  return bits;
}

}  // namespace catena
