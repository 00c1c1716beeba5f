#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/text/utf8.h"
#include "store/records/vocabulary.h"

namespace catena {

// One occurrence of a category. A character that the model has never seen has kNoCategory.
struct Token {
  CategoryId category = kNoCategory;
  uint16_t bytes = 0;
  uint16_t characters = 0;
};

// The category that `text` begins with: the longest match, and never part of a character.
inline Token first_token(const Vocabulary& vocabulary, std::string_view text, bool as_bytes) {
  const Match match = vocabulary.longest_match(text);
  const auto bytes = static_cast<uint16_t>(match.bytes);
  if (bytes > 1) [[likely]] {
    const bool is_narrow = as_bytes || (bytes <= 8 && Vocabulary::begins_with_ascii(text));
    return {match.category, bytes,
            is_narrow ? bytes : static_cast<uint16_t>(vocabulary[match.category].characters)};
  }
  const auto primitive = static_cast<uint16_t>(as_bytes ? 1 : first_character(text).size);
  return {bytes == primitive ? match.category : kNoCategory, primitive, 1};
}

// The part of a document that is in view, in constant memory: some text behind the cursor, and
// what has arrived ahead of it.
struct TextView {
  // Segmenting waits for this much text, so that it never depends on how the text was cut up.
  static size_t lookahead(const Vocabulary& vocabulary) {
    return std::max<size_t>(vocabulary.most_bytes(), U8_MAX_LENGTH);
  }

  std::string_view behind() const { return {text.data(), cursor}; }
  std::string_view ahead() const { return {text.data() + cursor, text.size() - cursor}; }

  // Drops all but `bytes` of the text behind the cursor.
  void keep_behind(size_t bytes) {
    const size_t dropped = cursor - std::min(cursor, bytes);
    text.erase(0, dropped);
    cursor -= dropped;
  }

  std::string text;
  size_t cursor = 0;
};

// Where the learner stands in a document. Empty between documents.
struct Stream {
  TextView view;
  // The first `played` have had their episodes and stay as left neighbours; the rest await theirs.
  std::vector<Token> window;
  size_t played = 0;
  std::string line;  // of a log, until its end has come
};

}  // namespace catena
