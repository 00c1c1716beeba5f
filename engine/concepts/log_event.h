#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace catena {

// Whether a line is indented, blank, or worded as part of a stack trace. It then belongs to the
// line before it.
bool looks_like_continuation(std::string_view line);

// A log line with the lines that continue it.
class LogEvent {
 public:
  struct Line {
    std::string text;
    uint64_t number = 0;
  };

  void start(std::string_view line, uint64_t number);
  // Returns false, and adds nothing, if the line begins another event.
  bool extend(std::string_view line, uint64_t number);

  bool is_open() const { return first.number != 0; }

  std::string file;
  Line first;
  // Without blank lines. Of a very long stack trace, the later frames are left out.
  std::vector<Line> rest;
  uint64_t last_number = 0;
  bool is_trace = false;
  // For whoever judges an event before its end is certain, and again if more lines come.
  bool was_counted = false;
  bool was_new = false;
};

// Python's heading, which is the same whatever went wrong.
inline bool begins_traceback(std::string_view line) { return line.starts_with("Traceback ("); }

size_t indent_of(std::string_view line);

}  // namespace catena
