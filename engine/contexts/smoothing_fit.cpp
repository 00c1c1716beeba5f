#include "engine/contexts/smoothing_fit.h"

#include <cmath>

#include "engine/contexts/byte_model.h"

namespace catena {

void fit_discounts(std::span<const Observed> by_table, Smoothing& smoothing) {
  constexpr float kRate = 0.02F;
  std::array<float, Counts::kMaxTables + 1> probabilities = {ByteModel::kUniform};
  for (uint32_t table = 0; table < by_table.size(); ++table) {
    probabilities[table + 1] = Interpolation(smoothing, table, by_table[table])
                                   .probability(by_table[table].count, probabilities[table]);
  }

  // The slope of the log probability by each table's result, from the longest context down.
  float slope = 1 / std::max(probabilities[by_table.size()], ByteModel::kLeast);
  for (uint32_t table = by_table.size(); table-- > 0;) {
    const Observed& seen = by_table[table];
    if (seen.size == 0) continue;
    const Interpolation step(smoothing, table, seen);
    const auto moved = [&](float value, float gradient, float most_gradient) {
      return value +
             kRate * std::clamp(slope * step.scale * gradient, -most_gradient, most_gradient);
    };
    const float shorter = probabilities[table];
    Discounts& to = smoothing.rows[table][Smoothing::column_of(seen.size)];
    to.single = std::clamp(moved(to.single, seen.singles * shorter - (seen.count == 1 ? 1 : 0), 4),
                           0.02F, 0.995F);
    to.repeated = std::clamp(
        moved(to.repeated, (seen.size - seen.singles) * shorter - (seen.count > 1 ? 1 : 0), 4),
        0.02F, 1.99F);
    // Scaled, since a strength matters less the larger it and the context are.
    const float by_strength =
        (shorter - probabilities[table + 1]) * (1 + std::abs(to.strength)) * (1 + seen.size) / 2;
    to.strength = std::clamp(moved(to.strength, by_strength, 8),
                             -0.95F * std::min(to.single, to.repeated), 1000.F);
    slope *= step.escape;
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

}  // namespace catena
