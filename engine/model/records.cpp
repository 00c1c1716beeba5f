#include "engine/model/records.h"

#include <cstring>
#include <utility>

#include "engine/model/record_kinds.h"
#include "store/files/format.h"
#include "store/records/packing.h"

namespace catena {
namespace {

// The places of the cells in the region "totals".
enum class Place : uint64_t {
  kClock,
  kVocabulary,
  kTrie,
  kTextLists,
  kEdges,
  kFollowers,
  kEdgeLists,
  kSuccessors,
  kSuccessorLists,
  kRankWeights,
  kPatterns,
  kPatternTextLists,
  kCounts = 14,
  kFormat,
  kSmoothing = 16,  // from here on each takes four places
  kLineEnds = 20,
  kLengths = 24,
  kEnd = 32
};
constexpr uint64_t kPlaceBytes = 256;

template <class Record, Place kPlace>
Cell<Record> cell(const Records::Regions& regions) {
  static_assert(sizeof(Record) <= (kPlace < Place::kSmoothing ? 1 : 4) * kPlaceBytes);
  return {regions("totals"), static_cast<uint64_t>(kPlace) * kPlaceBytes};
}

EdgeGraph::Pool edge_pool(const Records::Regions& regions) {
  return {regions("edges"), cell<FreeLists, Place::kEdgeLists>(regions)};
}

void pack(kind::Clock, Records&) {}
void pack(kind::Fitted, Records&) {}
void pack(kind::Lines, Records&) {}
void pack(kind::Patterns, Records& records) { records.patterns.pack(); }
void pack(kind::Categories, Records& records) { pack_texts(records.vocabulary); }
void pack(kind::Edges, Records& records) { pack_edges(records.graphs()); }
void pack(kind::Counts, Records& records) { records.counts.prune(); }

}  // namespace

Records::Records(const Regions& regions, uint32_t positions, uint32_t order, bool create)
    : ByteRecords{{regions,
                   {{regions("successors"), cell<FreeLists, Place::kSuccessorLists>(regions)},
                    cell<SuccessorTotals, Place::kSuccessors>(regions)},
                   cell<CountTotals, Place::kCounts>(regions),
                   order},
                  cell<Smoothing, Place::kSmoothing>(regions),
                  cell<LineEnds, Place::kLineEnds>(regions)},
      clock(cell<Clock, Place::kClock>(regions)),
      outcomes(regions("outcomes")),
      patterns(regions("patterns"), regions("pattern-index"),
               cell<PatternTotals, Place::kPatterns>(regions),
               {regions("pattern-texts"), cell<FreeLists, Place::kPatternTextLists>(regions)}),
      vocabulary(regions("categories"), cell<VocabularyTotals, Place::kVocabulary>(regions),
                 {regions("texts"), cell<FreeLists, Place::kTextLists>(regions)},
                 {regions("trie"), cell<TrieTotals, Place::kTrie>(regions)}),
      graph(regions("groups"), cell<EdgeTotals, Place::kEdges>(regions), edge_pool(regions),
            positions),
      followers(regions("followers"), cell<EdgeTotals, Place::kFollowers>(regions),
                edge_pool(regions), 1),
      rank_weights(cell<RankWeights, Place::kRankWeights>(regions)),
      lengths(cell<Lengths, Place::kLengths>(regions)),
      lines(regions("lines"), regions("line-index")),
      format(cell<uint32_t, Place::kFormat>(regions)),
      totals_(&regions("totals")) {
  if (!create) return;
  regions("totals").resize(static_cast<uint64_t>(Place::kEnd) * kPlaceBytes);
  outcomes.resize(kRecentEpisodes);
  vocabulary.create();
  edge_pool(regions).create();
  create_counts();
  *format = kFormatVersion;
  graph.cover(vocabulary.id_limit());
}

bool Records::is_format_1(const Region& totals) {
  return totals.size() > 0 &&
         load_as<uint32_t>(totals.at(std::to_underlying(Place::kFormat) * kPlaceBytes)) == 0;
}

void Records::create_counts() {
  for (const Place place : {Place::kSuccessors, Place::kSuccessorLists})
    std::memset(totals_->at(std::to_underlying(place) * kPlaceBytes), 0, kPlaceBytes);
  counts.create();
  *smoothing = Smoothing::initial(counts);
}

CategoryId Records::add_category(std::string_view text, uint32_t characters, uint32_t split,
                                 uint64_t now) {
  const CategoryId id = vocabulary.add(text, characters, split, now);
  graph.cover(vocabulary.id_limit());
  return id;
}

void Records::pack() {
  for_each_kind([&](auto kind) { catena::pack(kind, *this); });
}

Records::Named<float> Records::fitted() {
  return {{"discounts", {reinterpret_cast<float*>(&*smoothing), sizeof(Smoothing) / sizeof(float)}},
          {"line-end-log-odds", line_ends->log_odds},
          {"line-end-evidence", line_ends->evidence},
          {"rank-weight-shifts", rank_weights->shifts},
          {"rank-weight-evidence", rank_weights->evidence},
          {"target-lengths", lengths->targets},
          {"targets", {&lengths->all_targets, 1}},
          {"length-samples", {&lengths->samples, 1}},
          {"easy-shares", lengths->easy}};
}

Records::Named<const float> Records::fitted() const {
  const auto runs = const_cast<Records*>(this)->fitted();
  return {runs.begin(), runs.end()};
}

}  // namespace catena
