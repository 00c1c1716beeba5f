#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "engine/contexts/smoothing.h"
#include "engine/model/fitted.h"
#include "store/records/edge_graph.h"
#include "store/records/line_hashes.h"
#include "store/records/pattern_table.h"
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
struct Records : ByteRecords {
  using Regions = std::function<Region&(std::string_view name)>;

  // With `create`, sets up empty regions as an empty model.
  Records(const Regions& regions, uint32_t positions, uint32_t order, bool create);

  // Whether the records, given their region "totals", must be upgraded before use.
  static bool is_format_1(const Region& totals);

  // Adds a category, with empty edge groups. See Vocabulary::add.
  CategoryId add_category(std::string_view text, uint32_t characters, uint32_t split, uint64_t now);

  // Every run of fitted numbers, under the name that it has in an export.
  template <class Number>
  using Named = std::vector<std::pair<std::string_view, std::span<Number>>>;
  Named<float> fitted();
  Named<const float> fitted() const;

  // Sets up empty counts and unfitted smoothing, whatever their places in "totals" held before.
  void create_counts();

  // Every graph over the categories. They share one pool of blocks.
  std::array<EdgeGraph*, 2> graphs() { return {&graph, &followers}; }
  std::array<const EdgeGraph*, 2> graphs() const { return {&graph, &followers}; }

  // Gives back the room of free blocks and unused slots. It changes only where things lie, so the
  // model learns on as it would have.
  void pack();

  Cell<Clock> clock;
  Arena<Outcome> outcomes;
  PatternTable patterns;
  Vocabulary vocabulary;
  EdgeGraph graph;
  // What follows each category, for the composition methods that ask. It may cover fewer ids.
  EdgeGraph followers;
  Cell<RankWeights> rank_weights;
  Cell<Lengths> lengths;
  LineHashes lines;
  // That of the records. 0 in format 1, which did not have it.
  Cell<uint32_t> format;

 private:
  Region* totals_;
};

}  // namespace catena
