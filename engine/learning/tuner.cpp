#include "engine/learning/tuner.h"

#include "engine/learning/aimed_length.h"
#include "engine/prediction/segmenter.h"

namespace catena {
namespace {

constexpr size_t kSampleBytes = 192;

// About 150 samples to each doubling of the clock.
uint64_t pause_at(uint64_t clock) {
  for (const uint64_t pause : {50, 125, 250, 500})
    if (clock < 300 * pause) return pause;
  return Tuner::kLongestPause;
}

}  // namespace

uint64_t Tuner::next_sample_after(uint64_t clock) {
  return (clock / pause_at(clock) + 1) * pause_at(clock);
}

size_t Tuner::lookahead() const { return model_.settings().order > 0 ? kSampleBytes : 0; }

void Tuner::sample(uint64_t clock, bool composing, WorkerThread& worker) {
  Records& records = model_.records();
  Lengths& lengths = *records.lengths;
  if (clock % kLongestPause == 0) {
    for (float& targets : lengths.targets) targets = targets < 1e-3F ? 0 : targets * 0.9F;
    lengths.all_targets *= 0.9F;
  }

  const Settings& settings = model_.settings();
  const bool aims =
      composing && settings.compose.method == Composition::Method::kAuto && lengths.held == 0;
  if (settings.order == 0) {
    if (aims && clock % kRecentEpisodes == 0) aim_by_outcomes(records);
    return;
  }

  const std::string_view behind = model_.stream().view.behind();
  const std::string_view ahead = model_.stream().view.ahead().substr(0, lookahead());
  // Both read the smoothing as it was, so they can work side by side.
  worker.submit([this, &records, behind, ahead] {
    next_smoothing_ = *records.smoothing;
    next_line_ends_ = *records.line_ends;
    bits_.resize(ahead.size());
    TextScorer(records, behind).read_and_fit(ahead, bits_, next_smoothing_, next_line_ends_);
  });
  sample_gap(behind, ahead);
  worker.finish();
  *records.smoothing = next_smoothing_;
  *records.line_ends = next_line_ends_;
  if (aims) aim_by_bits(lengths, ahead, bits_, settings.bytes);
}

void Tuner::sample_gap(std::string_view behind, std::string_view ahead) {
  const std::vector<Token> tokens = segment(model_, ahead, 1 + model_.settings().right);
  if (tokens.empty()) return;
  const std::string_view target = ahead.substr(0, tokens[0].bytes);
  const Gap gap{behind, ahead.substr(target.size()), model_.stream().window,
                std::span(tokens).subspan(1)};
  fit_rank_weights(filler_.fill(gap, GapSearch::kFillers), target);
}

// Softmax regression with AdaGrad's steps. Evidence is capped, so the weights never freeze.
void Tuner::fit_rank_weights(std::span<const Candidate> candidates, std::string_view target) {
  const auto truth = std::ranges::find(candidates, target, &Candidate::text);
  if (truth == candidates.end()) return;
  RankWeights& weights = *model_.records().rank_weights;
  for (size_t i = 0; i < truth->features.size(); ++i) {
    float slope = truth->features[i];
    for (const Candidate& candidate : candidates) slope -= candidate.score * candidate.features[i];
    weights.evidence[i] = std::min(weights.evidence[i] + slope * slope, 1e4F);
    weights.shifts[i] += 0.1F * slope / std::sqrt(weights.evidence[i] + 10);
  }
}

}  // namespace catena
