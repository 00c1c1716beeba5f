#pragma once

#include <string>

#include "engine/concepts/log_line.h"
#include "engine/concepts/pattern_search.h"

namespace catena {

// How a line fits what was learned. The same for all lines of one form.
struct LineMatch {
  PatternRef pattern = kNoPattern;
  // The pattern's template, with more slots if the line needs them. If there is no pattern, the
  // line with its values taken out.
  std::string text;
  std::vector<std::pair<uint16_t, uint16_t>> slots;  // each one's tokens in the line: first, count

  // What `line` has in a slot. May be empty.
  std::string_view value(const LogLine& line, size_t slot) const;
};

// Finds the patterns of lines, and learns nothing. For one thread; the table must not change.
class PatternMatcher {
 public:
  explicit PatternMatcher(const PatternTable& table) : search_(table) {}

  const PatternTable& table() const { return search_.table(); }
  // Valid until the next call.
  const LineMatch& match(const LogLine& line);

 private:
  PatternSearch search_;
  FormCache<LineMatch> cache_;
};

}  // namespace catena
