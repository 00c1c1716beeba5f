#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/prediction/gap_filler.h"

namespace catena {

// How one category fared as the target. It holds texts, since adapting may change the ids.
struct TargetResult {
  // An episode: the text on either side, and the top prediction.
  struct Example {
    std::string left, right;
    std::string predicted;  // empty if there was none
  };

  std::string text;
  uint32_t length = 0;
  uint64_t episodes = 0;
  uint64_t correct = 0;
  Example hit, miss;  // the last of each
};

// Finds what a model predicts best and worst. Takes memory for each distinct target.
class TargetResults {
 public:
  // For Evaluator::on_episode.
  void add(const Model& model, const Gap& gap, std::string_view target,
           std::span<const Candidate> candidates);

  // The targets most surely predicted for the most characters, and those most surely missed. Both
  // rank by a confidence bound, so that a lucky or unlucky few episodes do not lead the list.
  std::vector<TargetResult> best(size_t count) const { return ranked_by(count, true); }
  std::vector<TargetResult> worst(size_t count) const { return ranked_by(count, false); }

  // The number of episodes, by the length of the target.
  std::vector<uint64_t> episodes_by_length() const;

 private:
  std::vector<TargetResult> ranked_by(size_t count, bool hits) const;

  std::unordered_map<std::string, TargetResult> results_;
};

}  // namespace catena
