#include "engine/model/budget.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "engine/contexts/pruning.h"
#include "engine/model/record_kinds.h"
#include "engine/model/removal.h"

namespace catena {
namespace {

// Code, input buffers, and the unused ends of huge pages.
constexpr uint64_t kProcessBytes = uint64_t{24} << 20;

// Costs allow for a block's unused slots, and for a hash table just after it has doubled.
constexpr uint64_t kEdgeCost = 8;
constexpr uint64_t kGroupCost = sizeof(EdgeGroup) + 2;
constexpr uint64_t kTrieNodeCost = sizeof(TrieNode) * 16 / 5;
constexpr uint64_t kCategoryCost = sizeof(Category) + 2 * sizeof(int32_t);

uint64_t room_for_regions(uint64_t memory) { return memory - kProcessBytes - memory / 64; }

// How long we expect to wait for a record's next use: 8 × log2 of the episodes, in integers.
using Wait = int;
constexpr Wait kWaits = 8 * 64;

Wait wait_of(uint64_t episodes) {
  episodes = std::max<uint64_t>(episodes, 8);
  const int octave = std::bit_width(episodes) - 1;
  return 8 * octave + static_cast<Wait>(episodes >> (octave - 3) & 7);
}

// The mean gap between sightings, plus the time since the last.
Wait wait_of(const Category& category, uint64_t clock) {
  const uint64_t age = clock - category.created;
  const uint64_t idle = clock - std::max<uint64_t>(category.created, category.last_seen);
  return wait_of(2 * age / (2 * category.frequency + 1) + idle);
}

// An edge is used less often than its category, but costs a sixteenth as much.
Wait wait_of_edge(Wait owner, const Edges& edges, uint32_t index) {
  const Wait rarer = wait_of(edges.weights[0]) - wait_of(edges.weights[index]);
  return std::min(owner + std::max(rarer - 8 * 4, 0), kWaits - 1);
}

// Calls visit(graph, group) for each of a category's groups.
template <class Visit>
void for_each_group(Records& records, CategoryId id, Visit visit) {
  for (EdgeGraph* graph : records.graphs()) {
    if (static_cast<uint64_t>(id) >= graph->id_limit()) continue;
    for (uint32_t i = 0; i < graph->groups_per_category(); ++i) visit(*graph, graph->groups(id)[i]);
  }
}

// The shortest wait such that dropping all that waits as long frees `excess` bytes.
Wait cutoff_for(Records& records, uint64_t clock, uint64_t excess) {
  std::array<uint64_t, kWaits> cost{};
  records.vocabulary.for_each([&](CategoryId id) {
    const Category& category = records.vocabulary[id];
    const Wait wait = wait_of(category, clock);
    cost[wait] += kCategoryCost + kTrieNodeCost + (category.bytes > 8 ? category.bytes : 0);
    for_each_group(records, id, [&](const EdgeGraph& graph, const EdgeGroup& group) {
      cost[wait] += kGroupCost;
      const Edges edges = graph.edges(group);
      for (uint32_t i = 0; i < edges.size; ++i) cost[wait_of_edge(wait, edges, i)] += kEdgeCost;
    });
  });
  Wait cutoff = kWaits;
  for (uint64_t freed = 0; freed < excess && cutoff > 0;) freed += cost[--cutoff];
  return cutoff;
}

void drop_from(Wait cutoff, MutableModel& model, uint64_t clock) {
  Records& records = model.records();
  records.vocabulary.for_each([&](CategoryId id) {
    const Wait wait = wait_of(records.vocabulary[id], clock);
    for_each_group(records, id, [&](EdgeGraph& graph, EdgeGroup& group) {
      const Edges edges = graph.edges(group);
      uint32_t size = edges.size;
      while (size > 0 && wait_of_edge(wait, edges, size - 1) >= cutoff) --size;
      graph.count_edges(static_cast<int64_t>(size) - edges.size);
      group.size = size;
    });
  });
  remove_categories(records, model.stream(), [&](CategoryId id) {
    return wait_of(records.vocabulary[id], clock) >= cutoff;
  });
}

// What a full model is cut back to.
struct Allowance {
  uint64_t counts;  // in bytes
  uint64_t rest;    // in bytes, for all other kinds together
  uint64_t clock;
};

void shrink(kind::Clock, MutableModel&, const Allowance&) {}
void shrink(kind::Fitted, MutableModel&, const Allowance&) {}
void shrink(kind::Lines, MutableModel&, const Allowance&) {}  // they keep to a share of their own
void shrink(kind::Edges, MutableModel&, const Allowance&) {}  // they are ranked with the categories

void shrink(kind::Patterns, MutableModel& model, const Allowance& allowance) {
  PatternTable& patterns = model.records().patterns;
  patterns.remove_stalest([&] { return patterns.bytes_in_use() <= allowance.rest / 3 * 2; });
}

void shrink(kind::Categories, MutableModel& model, const Allowance& allowance) {
  Records& records = model.records();
  const uint64_t bytes = counted_bytes(records) - records.counts.bytes();
  if (bytes <= allowance.rest) return;
  drop_from(cutoff_for(records, allowance.clock, bytes - allowance.rest), model, allowance.clock);
}

void shrink(kind::Counts, MutableModel& model, const Allowance& allowance) {
  prune_counts(model.records().counts, allowance.counts);
}

}  // namespace

uint64_t counted_bytes(kind::Clock, const Records&) { return 0; }
uint64_t counted_bytes(kind::Fitted, const Records&) { return 0; }
uint64_t counted_bytes(kind::Lines, const Records&) { return 0; }  // see counted_limit
uint64_t counted_bytes(kind::Counts, const Records& records) { return records.counts.bytes(); }

uint64_t counted_bytes(kind::Patterns, const Records& records) {
  return records.patterns.bytes_in_use();
}

uint64_t counted_bytes(kind::Categories, const Records& records) {
  const Vocabulary& vocabulary = records.vocabulary;
  return vocabulary.id_limit() * kCategoryCost + vocabulary.trie().nodes() * kTrieNodeCost +
         vocabulary.totals().text_units * Vocabulary::TextPool::kUnitBytes;
}

uint64_t counted_bytes(kind::Edges, const Records& records) {
  uint64_t bytes = 0;
  for (const EdgeGraph* graph : records.graphs()) {
    bytes += graph->id_limit() * graph->groups_per_category() * kGroupCost;
    bytes += graph->size() * kEdgeCost;
  }
  return bytes;
}

uint64_t counted_bytes(const Records& records) {
  uint64_t bytes = 0;
  for_each_kind([&](auto kind) { bytes += counted_bytes(kind, records); });
  return bytes;
}

// The line hashes have a fixed share, since how many there are at a given clock depends on how the
// text arrived. The rest of the room is for free blocks, so that packing is seldom needed.
uint64_t counted_limit(uint64_t memory) {
  return (room_for_regions(memory) - LineHashes::most_bytes(memory)) / 16 * 15;
}

bool keep_in_budget(MutableModel& model, uint64_t clock, uint64_t reserved) {
  Records& records = model.records();
  Counts& counts = records.counts;
  const uint64_t budget = model.settings().memory;
  const uint64_t memory = budget - std::min(reserved, room_for_regions(budget) / 2);
  const uint64_t limit = counted_limit(memory);
  const bool full = counted_bytes(records) > limit;
  if (full) {
    // Counts grow fast and most are of strings seen once, so a model with them gives up more.
    const uint64_t kept = counts.order() > 0 ? limit / 8 * 5 : limit / 5 * 4;
    const uint64_t rest = counted_bytes(records) - counts.bytes();
    const uint64_t for_counts = std::min(counts.bytes(), kept - std::min(rest, kept / 2));
    const Allowance allowance{for_counts, kept - for_counts, clock};
    for_each_kind([&](auto kind) { shrink(kind, model, allowance); });
  }
  const bool counts_full = counts.is_nearly_full();
  if (counts_full) prune_counts(counts, counts.bytes() / 8 * 5);
  if (full || model.store().bytes() > room_for_regions(memory)) records.pack();
  return full || counts_full;
}

}  // namespace catena
