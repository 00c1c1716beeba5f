#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/prediction/completer.h"
#include "engine/prediction/gap_filler.h"
#include "engine/prediction/limits.h"
#include "engine/prediction/novelty.h"
#include "engine/prediction/segmenter.h"

// Queries to a model, which must outlive these objects. A constructor throws if its arguments are
// out of range or the model cannot answer, so that a stream of queries fails before the first.
// Segmenting needs no checks: see segment() and Segmenter.
namespace catena {

inline constexpr uint32_t kUsualCandidates = 5;

// What may stand between two texts. One for each thread.
class FillQueries {
 public:
  FillQueries(const Model& model, int64_t top);

  // At most `top` candidates, best first. They live until the next call.
  std::span<const Candidate> answer(std::string_view left, std::string_view right) {
    return filler_.fill(left, right, top_);
  }

 private:
  uint32_t top_;
  GapFiller filler_;
};

// What to append to a prefix to finish so many words. One for each thread.
class CompleteQueries {
 public:
  CompleteQueries(const Model& model, int64_t top, int64_t words);

  // At most `top` completions, best first. They live until the next call.
  const std::vector<Completion>& answer(std::string_view prefix) {
    return completer_.complete(prefix, options_);
  }

 private:
  CompletionOptions options_;
  Completer completer_;
};

// How surprising a line is. Threads may share one.
class ScoreQueries {
 public:
  explicit ScoreQueries(const Model& model);

  LineScore answer(std::string_view line) const { return score_line(model_, line); }

 private:
  const Model& model_;
};

}  // namespace catena
