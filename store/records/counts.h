#pragma once

#include <bit>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/records/context_table.h"
#include "store/records/successors.h"

namespace catena {

// The longest context that a model may count.
constexpr uint32_t kMaxOrder = 16;

ContextBytes context_of(std::string_view text);
// The context's last `length` bytes, in the order of the text.
std::string text_of(ContextBytes context, uint32_t length);
// The same into `text`, of which it may overwrite kMaxOrder bytes.
inline void write_text(ContextBytes context, uint32_t length, char* text) {
  const ContextBytes in_order = std::byteswap(context << (-8 * length & 127));
  std::memcpy(text, &in_order, sizeof in_order);
}

struct CountTotals {
  uint64_t bytes;   // of text counted
  uint64_t pruned;  // 1 once any count has been lowered or dropped
};

// How often each byte has followed each context, in one table for each of a few lengths of context.
// Every address is known from the text alone, so whole batches are fetched from memory at once.
//
// Tables are numbered from the shortest context. The longest, of order() bytes, holds plain counts.
// The others hold Kneser and Ney's continuation counts: in how many of the next table's contexts
// the byte has occurred. One more table holds plain counts of the first bytes of each line, for
// predicting a line of which nothing earlier is known.
class Counts {
 public:
  static constexpr uint32_t kMaxTables = 10;
  // A document is counted as if a run of this byte, which no UTF-8 text holds, stood before it.
  static constexpr uint8_t kBeforeDocument = 0xf8;

  using Regions = std::function<Region&(std::string_view name)>;
  Counts(const Regions& regions, SuccessorPool successors, Cell<CountTotals> totals,
         uint32_t order);
  // Sets up a new model's empty counts.
  void create();

  // 0 in a model that keeps no counts, and so has no tables.
  uint32_t order() const { return order_; }
  uint32_t tables() const { return tables_.size(); }
  uint32_t longest_table() const { return tables() - 2; }
  uint32_t line_start_table() const { return tables() - 1; }
  uint32_t length_of(uint32_t table) const { return tables_[table].length(); }
  // The line-start table's context after the first `column` bytes of a line, which `context` ends
  // with. It has those for which column + 1 < order().
  static ContextBytes line_start(ContextBytes context, uint32_t column) {
    constexpr ContextBytes kLineFeeds = ~ContextBytes{0} / 255 * '\n';
    return kLineFeeds << 8 * column | last_bytes(context, column);
  }

  // Sizes. Those in bytes depend only on what is counted, never on where it lies.
  uint64_t size() const { return successors_.totals().successors; }
  uint64_t contexts(uint32_t table) const { return tables_[table].size(); }
  uint64_t bytes_per_context(uint32_t table) const { return tables_[table].bytes_per_context(); }
  uint64_t bytes() const;
  const CountTotals& totals() const { return *totals_; }
  CountTotals& totals() { return *totals_; }
  // Whether the blocks of successors near the most that entries can address, 32 GB.
  bool is_nearly_full() const {
    return successors_.totals().units * SuccessorPool::Pool::kUnitBytes >
           SuccessorPool::Pool::kMostBytes / 4 * 3;
  }

  // Counts the bytes of `text` after the first `counted`, which must be the start of its document
  // or be at least order(). The counts do not depend on how a document is cut up between calls.
  void count(std::string_view text, size_t counted);
  // Adds to the counts of the longest table or the line-start table, and to the continuation counts
  // that follow from those. Overwrites `ngrams`.
  void add(uint32_t table, std::span<NGram> ngrams);
  // Raises each of a context's counts to at least the one given, and changes no other table. The
  // successors must be in the order of their bytes, and have no count of 0.
  void raise(uint32_t table, ContextBytes context, std::span<const Successor> successors);
  // Call this before adding the contexts of a walk, in its order.
  void reserve(uint32_t table, uint64_t contexts) { tables_[table].reserve(contexts); }

  // Stands for a context's successors until the counts next change; 0 if it has none.
  using Entry = uint32_t;
  void prefetch(uint32_t table, ContextBytes context) const {
    tables_[table].prefetch(tables_[table].key_of(context));
  }
  Entry find(uint32_t table, ContextBytes context) const {
    const Entry entry = tables_[table].find(tables_[table].key_of(context)).entry;
    successors_.prefetch(entry);
    return entry;
  }
  Observed observe(Entry entry, uint8_t byte) const { return successors_.observe(entry, byte); }
  // Calls visit(byte, count) for each successor, in the order of their bytes.
  template <class Visit>
  void for_each_successor(Entry entry, Visit visit) const {
    successors_.for_each(entry, visit);
  }
  // find() and observe() for each of at most kBatch n-grams, whose counts it ignores.
  static constexpr size_t kBatch = ContextTable::kBatch;
  void observe(uint32_t table, std::span<const NGram> ngrams, Observed* observed) const;

  // Calls visit(context, entry) for the first `most` contexts of a table. Equal counts give the
  // same order, which is unrelated to the text. A walk that reads few entries needs no kPrefetch.
  template <bool kPrefetch = true, class Visit>
  void walk(uint32_t table, Visit visit, uint64_t most = UINT64_MAX) const {
    const auto ahead = [&](Entry entry) {
      if (kPrefetch) successors_.prefetch(entry);
    };
    tables_[table].walk(visit, ahead, most);
  }

  // Lets `lower` lower the counts of each context's successors, drops those that it sets to 0, and
  // gives back all spare room. Takes one pass, in place. Without `lower` it only gives back room.
  using Lower = std::function<void(uint32_t table, ContextBytes, std::span<Successor>)>;
  void prune(const Lower& lower = {});

  // Throws CorruptData at the first invariant that the counts break.
  void check() const;

 private:
  size_t add_batch(ContextTable& table, std::span<const NGram> ngrams, NGram* news);

  std::vector<ContextTable> tables_;
  SuccessorPool successors_;
  Cell<CountTotals> totals_;
  uint32_t order_;
  bool is_packed_ = false;
};

}  // namespace catena
