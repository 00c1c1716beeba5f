#include "engine/model/records.h"

#include "engine/model/record_kinds.h"
#include "store/records/count_editor.h"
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
  kCounts,
  kCountLists,
  kRankWeights,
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
void pack(kind::Categories, Records& records) { pack_texts(records.vocabulary); }
void pack(kind::Edges, Records& records) { pack_edges(records.graphs()); }
void pack(kind::Counts, Records& records) {
  if (records.counts.slots() + 1 < records.counts.pool().units())
    CountEditor(records.counts).prune([](std::string_view, uint32_t, uint8_t&) { return true; });
}

}  // namespace

Records::Records(const Regions& regions, uint32_t positions, uint32_t order, bool create)
    : clock(cell<Clock, Place::kClock>(regions)),
      outcomes(regions("outcomes")),
      vocabulary(regions("categories"), cell<VocabularyTotals, Place::kVocabulary>(regions),
                 {regions("texts"), cell<FreeLists, Place::kTextLists>(regions)},
                 {regions("trie"), cell<TrieTotals, Place::kTrie>(regions)}),
      graph(regions("groups"), cell<EdgeTotals, Place::kEdges>(regions), edge_pool(regions),
            positions),
      followers(regions("followers"), cell<EdgeTotals, Place::kFollowers>(regions),
                edge_pool(regions), 1),
      counts({regions("counts"), cell<FreeLists, Place::kCountLists>(regions)},
             cell<CountTotals, Place::kCounts>(regions), order),
      smoothing(cell<Smoothing, Place::kSmoothing>(regions)),
      line_ends(cell<LineEnds, Place::kLineEnds>(regions)),
      rank_weights(cell<RankWeights, Place::kRankWeights>(regions)),
      lengths(cell<Lengths, Place::kLengths>(regions)) {
  if (!create) return;
  regions("totals").resize(static_cast<uint64_t>(Place::kEnd) * kPlaceBytes);
  outcomes.resize(kRecentEpisodes);
  vocabulary.create();
  edge_pool(regions).create();
  if (order > 0) counts.create();
  graph.cover(vocabulary.id_limit());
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

std::vector<std::span<std::byte>> Records::fitted() {
  const auto bytes_of = [](auto& cell) {
    return std::as_writable_bytes(std::span(&*cell, &*cell + 1));
  };
  return {bytes_of(smoothing), bytes_of(line_ends), bytes_of(rank_weights), bytes_of(lengths)};
}

std::vector<std::span<const std::byte>> Records::fitted() const {
  const auto cells = const_cast<Records*>(this)->fitted();
  return {cells.begin(), cells.end()};
}

}  // namespace catena
