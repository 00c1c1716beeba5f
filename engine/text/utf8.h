#pragma once

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace catena {

struct Character {
  int32_t code;  // negative for a byte that begins no valid character; its size is 1
  uint32_t size;
};

// `text` must not be empty.
inline Character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto available = static_cast<uint32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  Character character{0, 0};
  U8_NEXT(bytes, character.size, available, character.code);
  if (character.code < 0) character.size = 1;
  return character;
}

inline bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

}  // namespace catena
