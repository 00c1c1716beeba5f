#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/concepts/line_score.h"
#include "store/records/pattern_table.h"

namespace catena {

// A kind of message that is new to a model, or far more or less frequent than it learned.
struct Finding {
  enum class Change { kNew, kMore, kFewer };

  Change change = Change::kNew;
  uint64_t pattern = 0;  // its id in the model; 0 if it is new
  std::string template_text;
  uint64_t count = 0;   // of events
  double expected = 0;  // in an input of this size
  // Lines count from 1, and are 0 if the kind did not occur. The last may be in another file.
  std::string file, last_file;
  uint64_t first_line = 0, last_line = 0;
  std::string example;             // the first line
  std::vector<std::string> trace;  // the lines that continue it
  std::vector<Surprise> spans;     // of `example`; their bits are 0
  // Higher is more telling. At least 1 for a new kind, and below 1 for the others.
  double novelty = 0;
};

std::string_view name_of(Finding::Change change);

// Sets the template, spans and novelty of a new kind. `tokens` are those of its template.
void describe_new(Finding& finding, LogTokens tokens, const PatternTable& known);

// The known kinds that are far more or less frequent than they were learned to be. `seen` has, by
// PatternRef, the count, lines and example of those that occurred.
std::vector<Finding> changed_frequencies(const PatternTable& known, std::span<const Finding> seen);

}  // namespace catena
