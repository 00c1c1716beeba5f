#include "engine/learning/episodes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learning/episodes.cpp"
#include <hwy/foreach_target.h>

#include "engine/learning/edge_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace catena::HWY_NAMESPACE {
namespace {

// An active category's edge group, and where the target stands in it.
struct Predictor {
  EdgeGroup* group;
  MutableEdges edges;
  uint32_t rating;
  uint32_t slot;    // of the edge to the target; edges.size if there is none
  uint32_t weight;  // of that edge
};

// Loads before it tests, since the outcome of the test cannot be guessed.
HWY_INLINE uint32_t weight_at(const MutableEdges& edges, uint32_t slot) {
  return edges.weights[slot] & -static_cast<uint32_t>(slot < edges.size);
}

HWY_INLINE Predictor activate(EdgeGraph& graph, EdgeGroup& group, CategoryId target) {
  const MutableEdges edges = graph.edit(group);
  const uint32_t slot = find_edge(edges.targets, edges.size, target);
  return {&group, edges, static_cast<uint32_t>(group.rating), slot, weight_at(edges, slot)};
}

// Figure 5 for each predictor, keeping its edges in order. Returns the change in their number.
HWY_INLINE int32_t reinforce(EdgeGraph& graph, std::span<Predictor> active, CategoryId target,
                             const UpdateRule rule, uint64_t chance) {
  const uint16_t dither = rule.dither(chance);
  int32_t new_edges = 0;
  for (Predictor& predictor : active) {
    const uint32_t boosted = predictor.weight + rule.boost;
    const Standing standing =
        standing_in(predictor.edges, rule.survival, std::min(boosted, kWeightOne - 1));
    const uint32_t size =
        std::min(standing.survivors + (predictor.slot < standing.survivors ? 0 : 1),
                 rule.allowance(predictor.rating));
    new_edges += size - predictor.edges.size;
    if (!EdgeGraph::fits(*predictor.group, size)) [[unlikely]] {
      graph.move(*predictor.group, size);
      for (Predictor& other : active) other.edges = graph.edit(*other.group);
    }
    predictor.group->size = size;

    const MutableEdges edges{predictor.edges.targets, predictor.edges.weights, size};
    const uint32_t gap = std::min(standing.heavier, size - 1);
    decay_and_open_gap(edges, rule.rate, dither, gap, std::min(predictor.slot, size - 1));
    edges.targets[gap] = target;
    edges.weights[gap] = rule.decayed(boosted, dither);
  }
  return new_edges;
}

constexpr size_t kMaxPredictors = 128;
constexpr uint32_t kSmallTable = 1 << 13;

// The target's score, and what each group's heaviest other edge says of its best rival's.
struct Bounds {
  int32_t own = 0;
  int32_t least = 0;
  int32_t most = 0;
};

HWY_INLINE Bounds bounds_of(std::span<const Predictor> active) {
  Bounds bounds;
  for (const Predictor& predictor : active) {
    const int32_t top =
        vote_of(weight_at(predictor.edges, predictor.slot == 0 ? 1 : 0), predictor.rating);
    bounds.own += vote_of(predictor.weight, predictor.rating);
    bounds.least = std::max(bounds.least, top);
    bounds.most += top;
  }
  return bounds;
}

struct Rival {
  CategoryId category;
  int32_t score;
};

// Sums the votes, with ids that agree in the bits of `mask` taken for one. Of equal rivals, the one
// with the highest id is returned; of none, kNoCategory.
HWY_INLINE Rival tally(std::span<const Predictor> active, uint32_t mask, VoteBuffers& buffers) {
  uint32_t* const ids = buffers.candidates.data();
  int32_t* const votes = buffers.votes.data();
  int32_t* const scores = buffers.scores.data();
  size_t count = 0;
  for (const Predictor& predictor : active) {
    cast_votes(predictor.edges, predictor.rating, ids + count, votes + count);
    votes[count + predictor.slot] = 0;  // the target is no rival
    count += predictor.edges.size;
  }

#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) votes[i] = scores[ids[i] & mask] += votes[i];
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) scores[ids[i] & mask] = 0;

  std::fill_n(votes + count, kRun, 0);
  const int32_t best = highest(votes, count);
  return {CategoryId(best == 0 ? 0 : highest_id_with(best, ids, votes, count)), best};
}

HWY_INLINE uint32_t weight_to(const Predictor& predictor, CategoryId category) {
  const MutableEdges& edges = predictor.edges;
  return weight_at(edges, find_edge(edges.targets, edges.size, category));
}

// A table with a place for every category would not fit the cache, so a small one is tried first.
// Sharing a place can only raise a score, so its winner is right if it had no such help.
HWY_INLINE Rival best_rival(std::span<const Predictor> active, CategoryId target,
                            VoteBuffers& buffers) {
  for (uint32_t mask = kSmallTable - 1;; mask = UINT32_MAX) {
    const Rival rival = tally(active, mask, buffers);
    if (mask == UINT32_MAX) return rival;
    int32_t score = 0;
    for (const Predictor& predictor : active)
      score += vote_of(weight_to(predictor, rival.category), predictor.rating);
    if (score == rival.score && rival.category != target) return rival;
  }
}

HWY_INLINE void rerate(std::span<Predictor> active, CategoryId rival, uint64_t chance) {
  for (Predictor& predictor : active) {
    predictor.rating = UpdateRule::rerated(predictor.rating, predictor.weight,
                                           weight_to(predictor, rival), chance);
    predictor.group->rating = predictor.rating;
  }
}

// Asks memory for what the category that is about to enter the window will need.
HWY_INLINE void prefetch(const EdgeGraph& graph, std::span<EdgeGroup* const> coming) {
  constexpr size_t kGroupsAhead = 6, kEdgesAhead = 2;  // in episodes
  if (coming.size() <= kGroupsAhead) return;
  __builtin_prefetch(coming[kGroupsAhead]);
  __builtin_prefetch(coming[kGroupsAhead] + graph.groups_per_category() - 1);
  for (size_t i = 0; i < graph.groups_per_category(); ++i)
    graph.prefetch_edges(coming[kEdgesAhead][i]);
}

void play(Records& records, const Settings& settings, std::span<const Token> window, size_t first,
          size_t last, VoteBuffers& buffers) {
  EdgeGraph& graph = records.graph;
  const std::span<EdgeGroup* const> groups = buffers.groups;
  const UpdateRule rule(settings.rate, settings.ratings);
  const auto margin = static_cast<int32_t>(settings.margin * kScoreOne);
  const size_t left = settings.left;
  std::array<Predictor, kMaxPredictors> predictors;
  Clock clock = *records.clock;
  int64_t new_edges = 0;

  for (size_t at = first; at < last; ++at) {
    // Move the window.
    const Token target = window[at];
    const size_t right = std::min<size_t>(settings.right, window.size() - 1 - at);
    const size_t leftmost = left - std::min(at, left);
    const std::span active(predictors.data(), left + right - leftmost);
    prefetch(graph, groups.subspan(at + right));
    for (size_t i = 0, group = leftmost; i < active.size(); ++i, ++group) {
      const size_t neighbour = at + group - left + (group < left ? 0 : 1);
      active[i] = activate(graph, groups[neighbour][group], target.category);
    }

    // Predict. The bounds settle most episodes: a sure mistake, or a clear win.
    const uint64_t chance = chance_at(clock.episodes, settings.seed);
    const Bounds bounds = bounds_of(active);
    int32_t lead = bounds.own - bounds.most;
    if (bounds.own > bounds.least && lead <= margin) {
      const Rival rival = best_rival(active, target.category, buffers);
      lead = bounds.own - rival.score;
      if (settings.ratings && lead <= margin && rule.is_close(lead))
        rerate(active, rival.category, chance);
    }

    // Update.
    if (lead <= margin) new_edges += reinforce(graph, active, target.category, rule, chance);
    records.outcomes[clock.episodes++ % kRecentEpisodes] = {target.characters, lead > 0};
    clock.characters += target.characters;
  }
  *records.clock = clock;
  graph.count_edges(new_edges);
}

uint16_t reinforce_one(EdgeGraph& graph, EdgeGroup& group, CategoryId target,
                       const UpdateRule& rule, uint64_t chance) {
  Predictor predictor = activate(graph, group, target);
  graph.count_edges(reinforce(graph, {&predictor, 1}, target, rule, chance));
  return predictor.weight;
}

}  // namespace
}  // namespace catena::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace catena {

HWY_EXPORT(play);
HWY_EXPORT(reinforce_one);

void play_episodes(Records& records, const Settings& settings, std::span<const Token> window,
                   size_t first, size_t last, VoteBuffers& buffers) {
  // Vector code writes whole runs, so the lists have room for one more.
  const size_t most_votes = settings.positions() * (kMaxGroupSize + 1) + 64;
  buffers.candidates.resize(most_votes);
  buffers.votes.resize(most_votes);
  buffers.scores.resize(records.vocabulary.id_limit());
  buffers.groups.clear();  // their arena does not move while episodes are played
  for (const Token& token : window) buffers.groups.push_back(records.graph.groups(token.category));
  HWY_DYNAMIC_DISPATCH(play)(records, settings, window, first, last, buffers);
}

uint16_t reinforce_group(EdgeGraph& graph, EdgeGroup& group, CategoryId target,
                         const UpdateRule& rule, uint64_t chance) {
  return HWY_DYNAMIC_DISPATCH(reinforce_one)(graph, group, target, rule, chance);
}

}  // namespace catena
#endif
