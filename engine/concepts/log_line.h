#pragma once

#include <vector>

#include "store/records/pattern.h"

namespace catena {

// A log line cut into words, signs and values. A value is what its spelling alone gives away: a
// number, identifier, address, path or time. Which words are values too is left to be learned.
class LogLine {
 public:
  // The tokens point into `text`.
  void assign(std::string_view text);

  // Without white space at its end.
  std::string_view text() const { return text_; }
  LogTokens tokens() const { return tokens_; }
  // The same for lines that differ only in their values.
  uint64_t form() const { return form_; }

 private:
  const char* add_field(const char* begin, const char* end, bool spaced);
  void add_word(std::string_view text, LogToken::Kind kind, bool spaced);
  void add_value(std::string_view text, bool spaced);
  void join_last(size_t count);
  void join_across_colon();
  void join_date();
  void find_host();

  std::string_view text_;
  std::vector<LogToken> tokens_;
  size_t time_ = 0;  // the token that holds the line's first time of day
  uint64_t form_ = 0;
};

bool is_capitals(std::string_view word);
// 1 for a word that says that something went wrong, as "error" and "denied" do; 2 for one that says
// that a program cannot go on, as "fatal" and "panic" do; else 0.
int alarm_level(std::string_view word);
inline bool is_alarming(std::string_view word) { return alarm_level(word) > 0; }

inline bool names_an_exception(std::string_view word) {
  return word.ends_with("Exception") || (word.ends_with("Error") && word != "Error");
}

}  // namespace catena
