#include "engine/contexts/pruning.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace catena {
namespace {

// An n-gram's claim to stay: 8 x log2 of its count, and more in a table of shorter contexts, where
// a count stands for all the longer n-grams that end in it.
using Rank = uint32_t;
constexpr Rank kRanks = 8 * (32 + 2 * Counts::kMaxTables);

Rank rank_of(const Counts& counts, uint32_t table, uint32_t count) {
  const auto top_bits = [](float number) { return std::bit_cast<uint32_t>(number) >> 20; };
  const uint32_t shorter = counts.longest_table() - std::min(table, counts.longest_table());
  return top_bits(static_cast<float>(count)) - top_bits(1) + 12 * shorter;
}

// The least rank such that the n-grams of that rank or more take about `bytes` or fewer. A walk's
// order is unrelated to the text, so its start is a fair sample.
Rank least_rank_for(const Counts& counts, uint64_t bytes) {
  constexpr uint64_t kSample = 1 << 20;
  constexpr uint64_t kBlockBytes = 16, kSuccessorBytes = 5;
  std::array<uint64_t, kRanks> cost{};
  for (uint32_t table = 0; table < counts.tables(); ++table) {
    const uint64_t weight = counts.contexts(table) / kSample + 1;
    const auto tally = [&](ContextBytes, Counts::Entry entry) {
      // A context stays with its best successor, and needs a block if the second best stays too.
      std::array<uint32_t, 2> best{};
      counts.for_each_successor(entry, [&](uint8_t, uint32_t count) {
        if (count > best[0]) std::swap(count, best[0]);
        if (count > best[1]) std::swap(count, best[1]);
        if (count > 0) cost[rank_of(counts, table, count)] += weight * kSuccessorBytes;
      });
      cost[rank_of(counts, table, best[0])] += weight * counts.bytes_per_context(table);
      if (best[1] > 0) cost[rank_of(counts, table, best[1])] += weight * kBlockBytes;
    };
    counts.walk(table, tally, counts.contexts(table) / weight);
  }
  Rank least = kRanks;
  for (uint64_t kept = 0; least > 0 && (kept += cost[least - 1]) <= bytes;) --least;
  return least;
}

}  // namespace

void prune_counts(Counts& counts, uint64_t bytes) {
  for (uint64_t aim = bytes; counts.bytes() > bytes; aim -= (aim + 7) / 8) {
    const Rank least = least_rank_for(counts, aim);
    const bool only_singles_go = least <= rank_of(counts, counts.longest_table(), 2);
    counts.prune([&](uint32_t table, ContextBytes, std::span<Successor> successors) {
      // Unless old counts fade, the bar rises until no new n-gram can pass it. And an n-gram that
      // is dropped and comes back adds to its suffix's continuation count again.
      const bool fades = !only_singles_go || table < counts.longest_table();
      for (auto& [byte, count] : successors)
        count = rank_of(counts, table, count) < least ? 0 : count - (fades ? count / 4 : 0);
    });
  }
}

void merge_counts(Counts& into, const Counts& from, uint64_t bytes,
                  const std::function<void(double)>& on_share) {
  if (from.order() == 0) return;
  Rank least = 0;
  if (into.bytes() + from.bytes() > bytes) {
    // Each gets room by the text that it has counted.
    const double all = std::max<double>(into.totals().bytes + from.totals().bytes, 1);
    const auto fair = static_cast<uint64_t>(into.totals().bytes / all * bytes);
    prune_counts(into, std::max(fair, bytes - std::min(bytes, from.bytes())));
    if (into.bytes() + from.bytes() > bytes) least = least_rank_for(from, bytes - into.bytes());
  }

  uint64_t all = 0, done = 0;
  for (uint32_t table = 0; table < from.tables(); ++table) all += from.contexts(table);
  std::vector<NGram> ngrams;
  std::vector<Successor> successors;
  for (uint32_t table = from.tables(); table-- > 0;) {
    // Plain counts are added up, and continuation counts follow from them. Those of `from` are
    // higher only where it has dropped n-grams.
    const bool plain = table >= from.longest_table();
    if (!plain && least == 0 && from.totals().pruned == 0) break;
    const auto walk_kept = [&](auto visit) {
      from.walk(table, [&](ContextBytes context, Counts::Entry entry) {
        successors.clear();
        from.for_each_successor(entry, [&](uint8_t byte, uint32_t count) {
          if (rank_of(from, table, count) >= least) successors.push_back({byte, count});
        });
        visit(context);
      });
    };
    uint64_t kept = least == 0 ? from.contexts(table) : 0;
    if (least > 0) walk_kept([&](ContextBytes) { kept += successors.empty() ? 0 : 1; });
    into.reserve(table, into.contexts(table) + kept);

    walk_kept([&](ContextBytes context) {
      if (++done % (1 << 16) == 0) on_share(static_cast<double>(done) / all);
      if (!plain && !successors.empty()) return into.raise(table, context, successors);
      for (const auto& [byte, count] : successors) ngrams.push_back({context, count, byte});
      if (ngrams.size() < 4 * Counts::kBatch) return;
      into.add(table, ngrams);
      ngrams.clear();
    });
    into.add(table, ngrams);
    ngrams.clear();
  }
  into.totals().bytes += from.totals().bytes;
  into.totals().pruned |= from.totals().pruned | (least > 0 ? 1 : 0);
}

}  // namespace catena
