#include "engine/concepts/log_event.h"

#include <algorithm>

#include "engine/concepts/log_line.h"
#include "engine/text/ascii.h"

namespace catena {
namespace {

constexpr size_t kMostLines = 64;

bool starts_with_any(std::string_view line, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return line.starts_with(start); });
}

// "java.io.IOException: Broken pipe", "KeyError: 'id'"
bool states_an_exception(std::string_view line) {
  return names_an_exception(line.substr(0, line.find_first_of(": ")));
}

// What runtimes print between the frames of a trace, at the left margin.
bool is_trace_heading(std::string_view line) {
  return !line.empty() && !ascii::is_digit(line[0]) &&
         (starts_with_any(line, {"Traceback (", "Caused by", "During handling of",
                                 "The above exception", "stack backtrace", "Stack trace"}) ||
          (line.starts_with("goroutine ") && line.ends_with("]:")) || states_an_exception(line));
}

bool is_indented_frame(std::string_view line) {
  return indent_of(line) > 0 &&
         starts_with_any(line.substr(indent_of(line)), {"at ", "File \"", "from /", "#0 "});
}

// What can only be part of a trace that has begun: "main.run(0x1)", "#3 0x4005d6 in main".
bool goes_on_with_trace(std::string_view line, std::string_view previous) {
  const std::string_view word = line.substr(0, line.find_first_of("( "));
  const std::string_view after = line.substr(word.size());
  return (after.starts_with('(') && line.ends_with(')')) ||
         (line.size() > 1 && line[0] == '#' && ascii::is_digit(line[1])) ||
         starts_with_any(line, {"created by ", "exit status "}) ||
         // Python ends with the name of the exception, whatever that is.
         (previous.starts_with("    ") && !previous.contains("at ") && !word.empty() &&
          ascii::is_letter(word[0]) && (word.ends_with(':') || after.empty()) &&
          !is_alarming(word.substr(0, word.size() - word.ends_with(':'))));
}

}  // namespace

size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(ascii::kSpace), line.size());
}

bool looks_like_continuation(std::string_view line) {
  return line.empty() || indent_of(line) > 0 || is_trace_heading(line);
}

void LogEvent::start(std::string_view line, uint64_t number) {
  first.text = line.substr(0, 2 * kMaxLogLineBytes);
  first.number = last_number = number;
  rest.clear();
  is_trace = is_trace_heading(line);
  was_counted = was_new = false;
}

bool LogEvent::extend(std::string_view line, uint64_t number) {
  if (!is_open()) return false;
  const size_t indent = indent_of(line);
  if (indent == line.size()) return true;
  const std::string_view previous = rest.empty() ? std::string_view() : rest.back().text;
  // One trace may follow another directly.
  if (is_trace && (begins_traceback(line)
                       ? !previous.ends_with(':')
                       : states_an_exception(line) && ascii::trimmed(previous).starts_with("at ")))
    return false;

  if (is_trace_heading(line) || is_indented_frame(line)) {
    is_trace = true;
  } else if (indent > indent_of(first.text)) {
    if (!is_trace && rest.size() == kMostLines) return false;
  } else if (!is_trace || !goes_on_with_trace(line, previous)) {
    return false;
  }
  last_number = number;
  if (rest.size() == kMostLines) {
    if (indent > 0) return true;
    rest.pop_back();
  }
  rest.push_back({std::string(line.substr(0, kMaxExampleBytes)), number});
  return true;
}

}  // namespace catena
