#pragma once

#include <functional>

#include "engine/concepts/log_line.h"
#include "engine/concepts/pattern_search.h"

namespace catena {

// Learns patterns from log lines, one line at a time. All that it knows is in the table, so the
// result depends only on the lines and their order. docs/internals/patterns.md has the method.
class PatternLearner {
 public:
  // The slots of `guide` show where values may stand, as those of `table` do.
  explicit PatternLearner(PatternTable& table, const PatternTable* guide = nullptr)
      : table_(table), guide_(guide), search_(table) {}

  // Returns the line's pattern. It is valid until the table next changes.
  PatternRef learn(const LogLine& line);
  // Learns a template that stands for many lines, as when models are merged.
  PatternRef learn(LogTokens tokens, std::string_view example, const PatternCounts& counts);
  void set_guide(const PatternTable* guide) { guide_ = guide; }

  // Called with the ids of two patterns that have become one: the one that is gone, then the other.
  std::function<void(uint64_t, uint64_t)> on_merge;

 private:
  PatternRef place(LogTokens tokens, std::string_view example);
  PatternRef review(PatternRef ref);
  bool widen(PatternRef ref);
  PatternRef merge(PatternRef a, PatternRef b);
  PatternRef absorb_neighbours(PatternRef ref);

  PatternTable& table_;
  const PatternTable* guide_;
  PatternSearch search_;
  FormCache<PatternRef> cache_;  // holds only forms that would change nothing in the table
  uint64_t cached_at_ = 0;       // the table's changes() for which the cache holds
};

}  // namespace catena
