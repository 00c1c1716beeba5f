#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/model/fitted.h"
#include "store/records/count_trie.h"
#include "store/records/edge_graph.h"
#include "store/records/vocabulary.h"

namespace catena {

struct Clock {
  uint64_t episodes;      // the global clock
  uint64_t characters;    // in the targets of all episodes
  uint64_t period_start;  // when the present recycling period began
};

// What became of an episode: the target's length, and whether it was predicted.
struct Outcome {
  uint16_t characters : 15;
  uint16_t matched : 1;
};
static_assert(sizeof(Outcome) == 2);

// The outcome of episode n is kept at n % kRecentEpisodes.
constexpr uint64_t kRecentEpisodes = 10'000;

// Every structure of a model, over the regions that hold them. docs/internals/records.md has the
// layout. A new structure must belong to one of the kinds in record_kinds.h.
struct Records {
  using Regions = std::function<Region&(std::string_view name)>;

  // With `create`, sets up empty regions as an empty model.
  Records(const Regions& regions, uint32_t positions, uint32_t order, bool create);

  // Adds a category, with empty edge groups. See Vocabulary::add.
  CategoryId add_category(std::string_view text, uint32_t characters, uint32_t split, uint64_t now);

  // The bytes of each cell of fitted numbers, all of which are 32 bits wide.
  std::vector<std::span<std::byte>> fitted();
  std::vector<std::span<const std::byte>> fitted() const;

  // Every graph over the categories. They share one pool of blocks.
  std::array<EdgeGraph*, 2> graphs() { return {&graph, &followers}; }
  std::array<const EdgeGraph*, 2> graphs() const { return {&graph, &followers}; }

  // Gives back the room of free blocks and unused slots. It changes only where things lie, so the
  // model learns on as it would have.
  void pack();

  Cell<Clock> clock;
  Arena<Outcome> outcomes;
  Vocabulary vocabulary;
  EdgeGraph graph;
  // What follows each category, for the composition methods that ask. It may cover fewer ids.
  EdgeGraph followers;
  CountTrie counts;
  Cell<Smoothing> smoothing;
  Cell<LineEnds> line_ends;
  Cell<RankWeights> rank_weights;
  Cell<Lengths> lengths;
};

}  // namespace catena
