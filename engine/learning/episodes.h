#pragma once

#include <span>

#include "engine/learning/update_rule.h"
#include "engine/model/records.h"
#include "engine/model/settings.h"
#include "engine/model/stream.h"

namespace catena {

// Working space for scoring, kept from call to call.
struct VoteBuffers {
  std::vector<EdgeGroup*> groups;  // of each token in the window
  std::vector<uint32_t> candidates;
  std::vector<int32_t> votes;
  std::vector<int32_t> scores;  // by category; all 0 between episodes
};

// Plays an episode for each token of `window` in [first, last): predicts it from its neighbours
// in the window, and updates their edges and ratings if the prediction was not clearly right.
// Runs on the best vector target that the processor has; all give the same model.
void play_episodes(Records& records, const Settings& settings, std::span<const Token> window,
                   size_t first, size_t last, VoteBuffers& buffers);

// Applies Figure 5 to one group, and returns the weight that its edge to `target` had before.
uint16_t reinforce_group(EdgeGraph& graph, EdgeGroup& group, CategoryId target,
                         const UpdateRule& rule, uint64_t chance);

}  // namespace catena
