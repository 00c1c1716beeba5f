#include "store/records/records.h"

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
  kEnd = 16
};
constexpr uint64_t kPlaceBytes = 256;

template <class Record>
Cell<Record> cell(const Records::Regions& regions, Place place) {
  static_assert(sizeof(Record) <= kPlaceBytes);
  return {regions("totals"), static_cast<uint64_t>(place) * kPlaceBytes};
}

EdgeGraph::Pool edge_pool(const Records::Regions& regions) {
  return {regions("edges"), cell<FreeLists>(regions, Place::kEdgeLists)};
}

}  // namespace

Records::Records(const Regions& regions, uint32_t positions, bool create)
    : clock(cell<Clock>(regions, Place::kClock)),
      outcomes(regions("outcomes")),
      vocabulary(regions("categories"), cell<VocabularyTotals>(regions, Place::kVocabulary),
                 {regions("texts"), cell<FreeLists>(regions, Place::kTextLists)},
                 {regions("trie"), cell<TrieTotals>(regions, Place::kTrie)}),
      graph(regions("groups"), cell<EdgeTotals>(regions, Place::kEdges), edge_pool(regions),
            positions),
      followers(regions("followers"), cell<EdgeTotals>(regions, Place::kFollowers),
                edge_pool(regions), 1) {
  if (!create) return;
  regions("totals").resize(static_cast<uint64_t>(Place::kEnd) * kPlaceBytes);
  outcomes.resize(kRecentEpisodes);
  vocabulary.create();
  edge_pool(regions).create();
  graph.cover(vocabulary.id_limit());
}

}  // namespace catena
