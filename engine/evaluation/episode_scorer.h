#pragma once

#include "engine/evaluation/tally.h"
#include "engine/prediction/gap_filler.h"

namespace catena {

struct EvaluationOptions {
  uint32_t top = 5;  // the k of the top-k measures, and the suggestions shown while typing
  // Typing is simulated for the words that begin in one episode of so many. 0 takes all at first
  // and then one in 32.
  uint32_t keys_every = 0;
  uint32_t threads = 1;

  // For a learning curve, which needs the top prediction alone.
  static EvaluationOptions matching_only(uint32_t threads) { return {1, UINT32_MAX, threads}; }
};

// One episode of held-out text.
struct Episode {
  uint64_t number;
  Gap gap;
  Token target;
  std::string_view text;  // the target's, which lies between the gap's two sides in memory
};

// Scores episodes into a tally. One for each thread.
class EpisodeScorer {
 public:
  EpisodeScorer(const Model& model, const EvaluationOptions& options)
      : model_(model), options_(options), filler_(model), completer_(model) {}

  // Predicts the episode's target and adds the outcome to `tally`. Returns the predictions, which
  // live until the next call.
  std::span<const Candidate> score(const Episode& episode, Tally& tally);

 private:
  void type_words(const Episode& episode, Tally& tally);
  size_t keys_saved(std::string_view text, size_t start, size_t bytes);

  const Model& model_;
  EvaluationOptions options_;
  GapFiller filler_;
  Completer completer_;
  std::vector<std::string> passed_over_;
};

}  // namespace catena
