#pragma once

#include <bit>
#include <vector>

#include "engine/concepts/alignment.h"
#include "store/records/pattern_table.h"

namespace catena {

// Compares one line or template with the patterns that are near it.
class PatternSearch {
 public:
  explicit PatternSearch(const PatternTable& table) : table_(table) {}

  // The tokens must outlive the search.
  void start(LogTokens tokens);
  const PatternTable& table() const { return table_; }
  LogTokens tokens() const { return ours_.tokens; }
  // The patterns worth comparing, in the order of their ids.
  const std::vector<PatternRef>& near() const { return near_; }
  // With the tokens as "ours". Valid until the next call, or until the table changes.
  const Alignment& compare(PatternRef ref);
  // Of the patterns of the same kind, the one that needs the least change; or kNoPattern.
  PatternRef closest();

 private:
  const PatternTable& table_;
  std::vector<PatternRef> near_;
  std::vector<LogToken> decoded_;
  uint64_t signature_ = 0;
  Wording ours_, theirs_;
  Alignment alignment_;
};

// Remembers something for the forms of line that were met lately, in constant memory.
template <class Value>
class FormCache {
 public:
  Value* find(uint64_t form) {
    Entry& entry = entry_for(form);
    return entry.form == form && entry.age == age_ ? &entry.value : nullptr;
  }
  Value& insert(uint64_t form) {
    Entry& entry = entry_for(form);
    entry.form = form;
    entry.age = age_;
    return entry.value;
  }
  void clear() { ++age_; }

 private:
  static constexpr int kBits = 14;
  struct Entry {
    uint64_t form = 0;
    uint64_t age = 0;
    Value value{};
  };

  // One of two places: the one that has the form, else an unused one, else either.
  Entry& entry_for(uint64_t form) {
    if (entries_.empty()) entries_.resize(1 << kBits);
    Entry &first = entries_[form >> (64 - kBits)], &second = entries_[(form >> 32) % (1 << kBits)];
    return first.form == form || (second.form != form && first.age != age_) ? first : second;
  }

  std::vector<Entry> entries_;
  uint64_t age_ = 1;
};

}  // namespace catena
