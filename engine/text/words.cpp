#include "engine/text/words.h"

#include <unicode/uchar.h>

#include "engine/text/scripts.h"
#include "engine/text/utf8.h"

namespace catena {
namespace {

bool goes_on(Letter letter) { return letter == Letter::kPart || letter == Letter::kInner; }

}  // namespace

Letter letter_of(int32_t code) {
  if (code == '\'' || code == U'’') return Letter::kInner;
  if (code < 0x80) {
    const int32_t lower = code | 0x20;
    const bool part = (lower >= 'a' && lower <= 'z') || (code >= '0' && code <= '9') || code == '_';
    return part ? Letter::kPart : Letter::kNone;
  }
  if ((U_GET_GC_MASK(code) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) == 0) return Letter::kNone;
  return is_unspaced(code) ? Letter::kWhole : Letter::kPart;
}

size_t word_bytes(std::string_view text, Letter invalid) {
  size_t bytes = 0;
  while (bytes < text.size()) {
    const Character next = first_character(text.substr(bytes));
    const Letter letter = next.code < 0 ? invalid : letter_of(next.code);
    if (bytes == 0 && letter == Letter::kWhole) return next.size;
    if (bytes == 0 ? letter != Letter::kPart : !goes_on(letter)) break;
    bytes += next.size;
  }
  return bytes;
}

size_t spaced_word_bytes(std::string_view text) {
  const size_t space = text.starts_with(' ') ? 1 : 0;
  const size_t word = word_bytes(text.substr(space));
  return word == 0 ? 0 : space + word;
}

std::string_view trailing_word(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t start = text.size();
  for (size_t at = text.size(); at > 0 && text.size() - at < kMaxWordBytes;) {
    do --at;
    while (at > 0 && U8_IS_TRAIL(bytes[at]) && text.size() - at < kMaxWordBytes);
    const Letter letter = letter_of(first_character(text.substr(at)).code);
    if (!goes_on(letter)) break;
    if (letter == Letter::kPart) start = at;
  }
  return text.substr(start);
}

bool is_inside_word(std::string_view text, size_t at) {
  return at < text.size() && goes_on(letter_of(first_character(text.substr(at)).code)) &&
         !trailing_word(text.substr(0, at)).empty();
}

}  // namespace catena
