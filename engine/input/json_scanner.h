#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/input/record_input.h"

namespace catena {

// The tokens of JSON as programs write it. Unlike the JSON libraries, it takes half a surrogate
// pair, numbers of any size, NaN, invalid UTF-8 and a last comma, and it can go on after a fault.
//
// What has been scanned stays in the stream until release(), so offsets count from there.
class JsonScanner {
 public:
  // What the scanning calls throw.
  struct Fault {
    const char* cause;
  };

  // `text` and `file` must outlive this.
  JsonScanner(ByteStream& text, std::string_view file) : text_(text), start_{file, 1} {}

  // The next byte that is not white space; 0 at the end.
  char peek() { return at_ < ahead_.size() && ahead_[at_] > ' ' ? ahead_[at_] : peek_past_space(); }
  bool at_end() { return at_ == ahead_.size() && !load_more(); }
  // Takes the next byte if it is `wanted`.
  bool take(char wanted) {
    const bool found = peek() == wanted;
    at_ += found;
    return found;
  }

  // Calls `each` for every item of the array or object that is next, which `close` ends.
  template <class Each>
  void for_each_item(char close, const Each& each) {
    for (++at_; !take(close);) {
      each();
      if (take(close)) return;
      if (!take(',')) fail(close == '}' ? "a comma or } is missing" : "a comma or ] is missing");
    }
  }
  // Appends the key that is next, and takes its colon.
  void append_key(std::string& out);
  // Appends the string, number or other word that is next. Nothing for null. An unknown escape is a
  // fault if `strict`, and otherwise stays as written.
  void append_scalar(std::string& out, bool strict);
  // Passes over a value of any depth.
  void skip_value(size_t depth = 0);

  // Takes the rest of the line, if it is blank.
  void take_line_end();
  // Passes over what lies between records, comments and the fences of Markdown too, and releases
  // it. Returns whether that had NULs.
  bool skip_gap();
  // After a fault in the record that began at the last release(), moves to where another most
  // likely begins: after NULs, or at a brace that begins a line and is indented no deeper.
  bool find_next_record();

  // Drops all that has been scanned.
  void release();
  // Goes back to the last release().
  void rewind() { at_ = lines_ = 0; }
  std::string_view scanned() const { return ahead_.substr(0, at_); }
  const Place& start() const { return start_; }
  uint64_t line() const { return start_.line + lines_; }

  [[noreturn]] void fail(const char* cause);

 private:
  char peek_past_space();
  bool load_more();
  bool has_ahead(std::string_view prefix);
  std::string_view take_string(bool& has_escapes);
  std::string_view take_word();
  void skip_deep_value();

  ByteStream& text_;
  std::string_view ahead_;
  size_t at_ = 0;
  uint64_t lines_ = 0;  // that end before at_
  Place start_;         // of ahead_
  size_t column_ = 0;   // likewise
};

}  // namespace catena
