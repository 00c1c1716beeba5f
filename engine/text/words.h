#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace catena {

// Learning knows no words. They matter only where results are meant to be read or typed.

constexpr size_t kMaxWordBytes = 64;

enum class Letter {
  kNone,   // space, signs, invalid bytes
  kInner,  // an apostrophe: part of a word that has begun
  kPart,   // letters, digits, marks and the underscore
  kWhole,  // a word by itself, in scripts written without spaces
};

Letter letter_of(int32_t code);

// Of the word that `text` begins with; 0 if it begins with none.
size_t word_bytes(std::string_view text);
// The same with the one space before it, if there is one.
size_t spaced_word_bytes(std::string_view text);
// The unfinished word that `text` ends with; empty if the next letter would begin a new one.
std::string_view trailing_word(std::string_view text);
// Whether a word runs across the place `at` of `text`.
bool is_inside_word(std::string_view text, size_t at);

}  // namespace catena
