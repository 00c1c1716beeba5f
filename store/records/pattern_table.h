#pragma once

#include <functional>

#include "store/records/block_pool.h"
#include "store/records/pattern.h"

namespace catena {

// The place of a pattern's record. Unlike the pattern's id, it is used again once it is free.
enum class PatternRef : uint32_t {};
constexpr PatternRef kNoPattern{0};

struct PatternTotals {
  uint64_t patterns;
  uint64_t last_id;
  uint64_t lines;   // learned so far
  uint64_t source;  // of the file being learned; 0 before its first line
  uint64_t first_free;
  uint64_t text_units;  // in the blocks in use
  uint64_t index_entries;
};

// The patterns of a log: their records, their texts, and an index from words to patterns. Its
// regions stay empty until the first pattern is added.
class PatternTable {
 public:
  using TextPool = BlockPool<64, 40>;
  // A word lists no more patterns than this, unless one of them could not be found otherwise.
  static constexpr size_t kPatternsPerWord = 24;

  PatternTable(Region& patterns, Region& index, Cell<PatternTotals> totals, TextPool texts)
      : patterns_(patterns), index_(index), totals_(totals), texts_(texts) {}

  uint64_t size() const { return totals_->patterns; }
  const PatternTotals& totals() const { return *totals_; }
  PatternTotals& totals() { return *totals_; }
  // Grows whenever anything but counts changes through this object.
  uint64_t changes() const { return changes_; }
  // What the regions would take after pack(), at most.
  uint64_t bytes_in_use() const;

  const Pattern& operator[](PatternRef ref) const { return patterns_[ref]; }
  PatternCounts& counts(PatternRef ref) { return patterns_[ref].counts; }
  // Both are valid until the table next changes.
  std::string_view encoded_template(PatternRef ref) const {
    return texts_of(ref).substr(0, patterns_[ref].template_bytes);
  }
  std::string_view example(PatternRef ref) const {
    return texts_of(ref).substr(patterns_[ref].template_bytes);
  }
  std::string template_text(PatternRef ref) const;

  // Every pattern, in the order of their ids.
  std::vector<PatternRef> all() const;
  // Patterns that share a word with `tokens`, each once. They include every pattern that has the
  // same words, and every one with a slot for words whose own words are all among them.
  void find_related(LogTokens tokens, std::vector<PatternRef>& found) const;

  // Takes the next id if `id` is 0. The arguments of add and rewrite may point into the table.
  PatternRef add(LogTokens tokens, std::string_view example, const PatternCounts& counts,
                 uint64_t id = 0);
  void rewrite(PatternRef ref, LogTokens tokens, std::string_view example);
  void remove(PatternRef ref);
  // Removes those seen longest ago, and of equals the youngest, until `is_enough`.
  void remove_stalest(const std::function<bool()>& is_enough);
  // Gives back the room of removed patterns. Changes every PatternRef, and no result.
  void pack();

  // Throws if the records contradict each other.
  void check() const;

 private:
  // Of a hash table with linear probing, in which a key may occur many times.
  struct Entry {
    uint32_t key;
    PatternRef pattern;
  };

  std::string_view texts_of(PatternRef ref) const;
  void release(PatternRef ref);
  template <class Visit>
  uint64_t for_each_entry(uint32_t key, Visit visit) const;
  size_t list_under(uint32_t key, PatternRef ref, size_t most);
  void unlist(uint32_t key, PatternRef ref);
  void index(PatternRef ref);
  void resize_index(uint64_t entries);

  Arena<Pattern, PatternRef> patterns_;
  Arena<Entry> index_;
  Cell<PatternTotals> totals_;
  TextPool texts_;
  uint64_t changes_ = 0;
};

// A table that is in no model.
class ScratchPatterns {
 public:
  ScratchPatterns() { totals_.resize(sizeof(PatternTotals) + sizeof(FreeLists)); }
  PatternTable& table() { return table_; }
  const PatternTable& table() const { return table_; }

 private:
  Region patterns_, index_, totals_, texts_;
  PatternTable table_{patterns_, index_, {totals_, 0}, {texts_, {totals_, sizeof(PatternTotals)}}};
};

}  // namespace catena
