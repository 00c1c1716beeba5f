#pragma once

#include "engine/contexts/text_scorer.h"
#include "engine/learning/worker_thread.h"
#include "engine/prediction/gap_filler.h"

namespace catena {

// Fits the smoothing, the rank weights and the length to aim for. Ranking is too slow for every
// episode and these few numbers need little data, so it works on samples: the text just ahead of
// the learner, which the model has not seen.
class Tuner {
 public:
  static constexpr uint64_t kLongestPause = 1000;

  // Samples are dense while the model is young. Every multiple of kLongestPause has one.
  static uint64_t next_sample_after(uint64_t clock);

  explicit Tuner(MutableModel& model) : model_(model), filler_(model) {}

  // How many bytes ahead a sample may look.
  size_t lookahead() const;
  void sample(uint64_t clock, bool composing, WorkerThread& worker);

 private:
  void sample_gap(std::string_view behind, std::string_view ahead);
  void fit_rank_weights(std::span<const Candidate> candidates, std::string_view target);

  MutableModel& model_;
  GapFiller filler_;
  Smoothing next_smoothing_{};
  LineEnds next_line_ends_{};
  std::vector<float> bits_;
};

}  // namespace catena
