#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "engine/contexts/smoothing.h"

namespace catena {

// What is known of the text before a byte.
struct History {
  History after(uint8_t byte) const {
    return {bytes << 8 | byte, std::min(known + 1, kMaxOrder),
            LineEnds::column_after(column, byte)};
  }

  // After `text`, with nothing known of what stands before that.
  static History of(std::string_view text);
  // After `text`, which begins a line. Only its last LineEnds::kColumns bytes matter.
  static History of_line(std::string_view text);

  ContextBytes bytes = 0;
  uint32_t known = 0;  // how many of those there are
  uint32_t column = LineEnds::kColumns - 1;
};

// A history with its contexts looked up. Valid until the counts next change.
struct Context {
  History history;
  bool uses_cache = false;  // for the short contexts, which are then not looked up
  std::array<Counts::Entry, Counts::kMaxTables> entries{};  // by table
};

// One context's part in a prediction: P(byte) = share(its count) + escape * P(byte | shorter).
struct Interpolation {
  Interpolation(const Smoothing& smoothing, uint32_t table, const Observed& context)
      : discounts(smoothing.rows[table][Smoothing::column_of(context.size)]),
        scale(1 / (context.total + discounts.strength)),
        escape(scale * (discounts.strength + discounts.single * context.singles +
                        discounts.repeated * (context.size - context.singles))) {}

  float share(uint32_t count) const {
    const std::array<float, 3> taken = {0, discounts.single, discounts.repeated};
    return scale * (static_cast<float>(count) - taken[std::min(count, 2U)]);
  }
  float probability(uint32_t count, float shorter) const { return share(count) + escape * shorter; }

  Discounts discounts;
  float scale;
  float escape;
};

// The next byte's probability, from the counts: interpolated, modified Kneser-Ney with fitted
// discounts. This is for searches, which follow a few bytes from many contexts; TextScorer is
// faster on running text. A view of the records, which must not change while it is used.
class ByteModel {
 public:
  static constexpr float kUniform = 1.F / 256;
  // A long context that has always been right can leave another byte less than a float holds.
  static constexpr float kLeast = 1e-30F;

  explicit ByteModel(const ByteRecords& records)
      : counts_(records.counts),
        smoothing_(*records.smoothing),
        line_ends_(*records.line_ends),
        cache_(records.cache.get()) {}

  uint32_t order() const { return counts_.order(); }

  // Whether a table has a say after this history, and if so by which context.
  bool applies(uint32_t table, const History& history) const {
    if (table != counts_.line_start_table()) return counts_.length_of(table) <= history.known;
    return history.column < history.known && history.known < order();
  }
  ContextBytes context_in(uint32_t table, const History& history) const {
    return table == counts_.line_start_table() ? Counts::line_start(history.bytes, history.column)
                                               : history.bytes;
  }

  // Asks memory for what look_up() will need, where the cache is unlikely to have it.
  void prefetch(const History& history) const {
    for (uint32_t table = ShortContextCache::kTables; table <= counts_.longest_table(); ++table)
      counts_.prefetch(table, history.bytes);
  }
  // With `first_table`, leaves out the tables before it.
  Context look_up(const History& history, uint32_t first_table = 0) const;
  // The first table whose contexts are longer than `length`.
  uint32_t first_table_beyond(uint32_t length) const {
    uint32_t table = 0;
    while (table < counts_.line_start_table() && counts_.length_of(table) <= length) ++table;
    return table;
  }

  // `shorter` is the byte's probability by the tables that look_up() left out.
  float probability(const Context& context, uint8_t byte, float shorter = kUniform) const;
  // By the contexts of ShortContextCache::kLength bytes or fewer. The records must have a cache.
  float short_probability(ContextBytes context, uint8_t byte) const {
    const float cached =
        cache_->find(ShortContextCache::key_of(static_cast<uint64_t>(context), byte));
    return cached > 0 ? cached : fill_cache(context, byte);
  }

  // The column moves probability between a space and a line feed, which pays on wrapped text.
  // Returns the probability of `byte`, one of the two, given what the counts say of it and the
  // other.
  float with_line_ends(uint32_t column, uint8_t byte, float own, float other) const {
    const float odds = std::exp(line_ends_.log_odds[column]);
    const float weighted = byte == '\n' ? own * odds : own;
    return (own + other) * (weighted / (weighted + (byte == '\n' ? other : other * odds)));
  }
  static bool may_end_line(uint8_t byte) { return (byte == ' ') | (byte == '\n'); }
  static uint8_t other_ending(uint8_t byte) { return byte ^ ' ' ^ '\n'; }

  // The next byte's probabilities, from the longest context down until what is left to share out
  // is less than `neglect`. Each is thus too low by less than that.
  struct Forecast {
    std::array<float, 256> probability{};
    std::array<uint8_t, 257> bytes{};  // those with any
    uint32_t size = 0;
  };
  void forecast(const Context& context, float neglect, Forecast& forecast) const;

 private:
  float fill_cache(ContextBytes context, uint8_t byte) const;

  const Counts& counts_;
  const Smoothing& smoothing_;
  const LineEnds& line_ends_;
  const ShortContextCache* cache_;
};

}  // namespace catena
