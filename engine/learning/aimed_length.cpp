#include "engine/learning/aimed_length.h"

#include <vector>

#include "engine/model/history.h"
#include "engine/text/utf8.h"

namespace catena {
namespace {

constexpr float kEasyBits = 8;
// Prose loses coverage fast beyond 4 or 5 characters. Text that gets further loses it slowly.
constexpr std::array<float, kLengthSteps> kLeastEasy = {0,     0.45F, 0.53F, 0.54F, 0.56F, 0.45F,
                                                        0.45F, 0.44F, 0.44F, 0.46F, 0.6F};

}  // namespace

uint32_t fitting_step(const Lengths& lengths, float more_often) {
  uint32_t step = 0;
  while (step + 1 < kLengthSteps && lengths.easy[step + 1] + more_often >= kLeastEasy[step + 1])
    ++step;
  return step;
}

void aim_by_bits(Lengths& lengths, std::string_view sample, std::span<const float> bits,
                 bool as_bytes) {
  std::vector<float> cost;  // of the text before each character
  float sum = 0;
  for (size_t at = 0; at < sample.size(); sum += bits[at++])
    if (as_bytes || !U8_IS_TRAIL(sample[at])) cost.push_back(sum);

  // The shares remember the last quarter of the samples, and at most 300.
  lengths.samples = std::min(lengths.samples + 1, 1200.F);
  const float rate = 1 / std::max(lengths.samples / 4, 8.F);
  for (size_t step = 0; step < kLengthSteps && kAimedLengths[step] < cost.size(); ++step) {
    const size_t length = kAimedLengths[step], stretches = cost.size() - length;
    uint32_t easy = 0;
    for (size_t at = 0; at < stretches; ++at)
      easy += cost[at + length] - cost[at] < kEasyBits ? 1 : 0;
    const float weight = rate * std::min(stretches / 64.F, 1.F);
    lengths.easy[step] += weight * (static_cast<float>(easy) / stretches - lengths.easy[step]);
  }
  // Categories outlive a change of aim, so a step back takes clear evidence.
  lengths.lengthenings =
      std::clamp(lengths.lengthenings, fitting_step(lengths, 0), fitting_step(lengths, 0.1F));
}

void aim_by_outcomes(Records& records) {
  const Performance recent = online_performance(records);
  uint32_t& step = records.lengths->lengthenings;
  if (recent.matching > 0.29 * recent.mean_length && step + 1 < kLengthSteps) ++step;
  if (recent.matching < 0.16 * recent.mean_length && step > 0) --step;
}

}  // namespace catena
