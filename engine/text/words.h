#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace catena {

// The one definition of a word, for phrases, completion and the features of tasks. A word is a run
// of letters, digits and underscores, with any apostrophes after its first character. In scripts
// written without spaces, each character is a word.

constexpr size_t kMaxWordBytes = 64;

enum class Letter {
  kNone,   // space, signs, invalid bytes
  kInner,  // an apostrophe: part of a word that has begun
  kPart,   // letters, digits, marks and the underscore
  kWhole,  // a word by itself, in scripts written without spaces
};

Letter letter_of(int32_t code);

// The size of the word that `text` begins with; 0 if it begins with none. A byte that is not UTF-8
// counts as `invalid`.
size_t word_bytes(std::string_view text, Letter invalid = Letter::kNone);
// The same with the one space before it, if there is one.
size_t spaced_word_bytes(std::string_view text);
// The unfinished word that `text` ends with; empty if the next letter would begin a new one.
std::string_view trailing_word(std::string_view text);
// Whether a word runs across the place `at` of `text`.
bool is_inside_word(std::string_view text, size_t at);

}  // namespace catena
