#pragma once

#include <map>
#include <optional>

#include "engine/concepts/finding.h"
#include "engine/concepts/log_event.h"
#include "engine/concepts/pattern_learner.h"
#include "engine/concepts/pattern_matcher.h"

namespace catena {

// Compares logs with the patterns of a model. What the model does not know is learned on the side,
// so that each new kind of message is one finding.
class LogComparison {
 public:
  // `known` must outlive this, or the next call of compare_with(). Beyond `most_kinds` new kinds,
  // those seen longest ago are forgotten.
  explicit LogComparison(const PatternTable& known, size_t most_kinds = SIZE_MAX);

  // Goes on with other patterns. Starts the counts of known kinds afresh.
  void compare_with(const PatternTable& known);

  // `event` is the one that the line's file is in. Files read side by side have one each.
  void add(LogEvent& event, std::string_view line, uint64_t number);
  // Judges an event without waiting for its end, which only the next line could show.
  void judge(LogEvent& event);

  // All that was found, the most telling first.
  std::vector<Finding> findings() const;
  // The new kinds that no earlier call gave, in the order in which they came.
  std::vector<Finding> take_new();
  // Of the kinds that take_new() gave, those whose count has grown tenfold since either last did,
  // as Change::kMore.
  std::vector<Finding> take_multiplied();
  // Of those kinds, all that have come again since take_new() gave them, as Change::kMore.
  std::vector<Finding> recurred() const;

 private:
  struct NewKind {
    bool has_multiplied() const { return given_count > 0 && finding.count >= 10 * given_count; }

    Finding finding;
    uint64_t first_count = 0;  // when take_new() gave it
    uint64_t given_count = 0;  // when it was last given
  };

  const LogEvent::Line* first_news_in(const LogEvent& event);
  void note_new(const LogEvent& event, const LogEvent::Line& start);
  void merge(uint64_t gone, uint64_t kept);
  template <class Wanted>
  std::vector<Finding> describe(Wanted wanted) const;

  std::optional<PatternMatcher> matcher_;
  std::vector<Finding> seen_;  // by the PatternRef of known patterns
  ScratchPatterns new_patterns_;
  PatternLearner learner_;
  std::map<uint64_t, NewKind> new_kinds_;  // by id in new_patterns_
  bool has_news_ = false;
  bool has_multiplied_ = false;
  size_t most_kinds_;
  LogLine line_;
};

}  // namespace catena
