#include "tests/support/plain_learner.h"

#include <algorithm>
#include <utility>

#include "engine/text/utf8.h"

namespace catena::test {
namespace {

uint32_t weight_in(const PlainLearner::Group& group, uint32_t target) {
  const auto edge = std::ranges::find(group.edges, target, &PlainLearner::Edge::target);
  return edge == group.edges.end() ? 0 : edge->weight;
}

}  // namespace

PlainLearner::PlainLearner(Settings settings)
    : categories(1), settings_(std::move(settings)), rule_(settings_.rate, settings_.ratings) {}

void PlainLearner::learn(std::string_view document, bool composing) {
  const std::vector<uint32_t> tokens = segment(document, composing);
  scores_.resize(categories.size());
  std::vector<Group*> active;
  for (size_t at = 0; at < tokens.size(); ++at) {
    active.clear();
    for (uint32_t group = 0; group < settings_.positions(); ++group) {
      const size_t neighbour = at + settings_.position_of(group);  // wraps before the start
      if (neighbour < tokens.size()) active.push_back(&categories[tokens[neighbour]].groups[group]);
    }
    play(active, tokens[at]);
  }
}

uint32_t PlainLearner::add(std::string_view text, uint32_t characters, uint64_t clock) {
  const auto [entry, is_new] = ids_.emplace(text, categories.size());
  if (is_new) {
    categories.push_back(
        {entry->first, characters, clock, 0, 0, std::vector<Group>(settings_.positions())});
    longest_ = std::max(longest_, text.size());
  }
  return entry->second;
}

std::vector<uint32_t> PlainLearner::segment(std::string_view document, bool composing) {
  const auto is_whole = [&](const Category& category) {
    return settings_.bytes || first_character(category.text).code >= 0;
  };
  std::vector<uint32_t> tokens;
  while (!document.empty()) {
    const uint64_t clock = matched.size() + tokens.size();
    const size_t primitive = settings_.bytes ? 1 : first_character(document).size;
    std::string text(document.substr(0, std::max(longest_, primitive)));
    while (text.size() > primitive && !ids_.contains(text)) text.pop_back();
    const uint32_t id = add(text, 1, clock);
    categories[id].last_seen = clock;
    ++categories[id].frequency;

    if (composing && !tokens.empty()) {
      const Category &first = categories[tokens.back()], &second = categories[id];
      const uint32_t characters = first.characters + second.characters;
      const auto [method, threshold] = settings_.compose;
      const double draw = (chance_at(clock, settings_.seed) >> 16) * 0x1p-48;
      const bool joins = (method == Composition::Method::kBound && characters <= threshold) ||
                         (method == Composition::Method::kFrac && draw < threshold);
      if (joins && is_whole(first) && is_whole(second) &&
          first.text.size() + second.text.size() <= kMaxCategoryBytes)
        add(first.text + second.text, characters, clock);
    }
    tokens.push_back(id);
    document.remove_prefix(text.size());
  }
  return tokens;
}

void PlainLearner::play(const std::vector<Group*>& active, uint32_t target) {
  int32_t heaviest_rival_vote = 0;
  for (const Group* group : active) {
    for (const Edge& edge : group->edges) {
      const int32_t vote = vote_of(edge.weight, group->rating);
      scores_[edge.target] += vote;
      if (edge.target != target) heaviest_rival_vote = std::max(heaviest_rival_vote, vote);
    }
  }
  const int32_t own = std::exchange(scores_[target], 0);
  std::pair<int32_t, uint32_t> rival;  // its score, then its id
  for (const Group* group : active)
    for (const Edge& edge : group->edges)
      if (const int32_t score = std::exchange(scores_[edge.target], 0); score > 0)
        rival = std::max(rival, {score, edge.target});

  const uint64_t chance = chance_at(matched.size(), settings_.seed);
  const int32_t lead = own - rival.first;
  matched.push_back(lead > 0);
  if (lead > static_cast<int32_t>(settings_.margin * kScoreOne)) return;
  for (Group* group : active) {
    if (settings_.ratings && own > heaviest_rival_vote && rule_.is_close(lead))
      group->rating = UpdateRule::rerated(group->rating, weight_in(*group, target),
                                          weight_in(*group, rival.second), chance);
    reinforce(*group, target, chance);
  }
}

void PlainLearner::reinforce(Group& group, uint32_t target, uint64_t chance) const {
  std::vector<Edge>& edges = group.edges;
  const uint32_t boosted = weight_in(group, target) + rule_.boost;
  std::erase_if(edges,
                [&](Edge edge) { return edge.target == target || edge.weight < rule_.survival; });
  edges.resize(std::min<size_t>(edges.size(), rule_.allowance(group.rating) - 1));
  edges.insert(std::ranges::find_if(edges, [&](Edge edge) { return edge.weight <= boosted; }),
               {target, boosted});
  for (Edge& edge : edges) edge.weight = rule_.decayed(edge.weight, rule_.dither(chance));
}

}  // namespace catena::test
