#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/examples/table.h"
#include "engine/tasks/hypothesis/string_trie.h"

namespace catena::tasks {

// A text feature's name is one of these, then its text.
inline constexpr char kWordPrefix = 'w';
inline constexpr char kCategoryPrefix = 'c';
inline constexpr char kNgramPrefix = 'g';

// `text` in folded case, with one space at each end and for each run of white space.
std::string folded_and_spaced(std::string_view text);

// Counts the words of texts, in folded case, and every occurrence of a fixed set of categories and
// of character n-grams. "don't" and "user_name" count as themselves and as their parts. In scripts
// written without spaces, each pair of neighbouring characters counts too.
class TextFeatures {
 public:
  void add_category(std::string_view text) { categories_.add(text); }
  // N-grams are looked for in folded_and_spaced(text).
  void add_ngram(std::string_view text) { ngrams_.add(text); }
  // Adds each run of two to five characters that has no space inside it, if the texts are few and
  // short enough for that to pay.
  void add_ngrams_if_short(std::span<const std::string> texts);

  // A row for each text; a feature that occurs n times has the value 1 + ln n.
  Table count(std::span<const std::string> texts) const;

 private:
  StringTrie categories_;
  StringTrie ngrams_;
};

}  // namespace catena::tasks
