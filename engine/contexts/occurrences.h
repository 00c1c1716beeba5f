#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "store/records/counts.h"

namespace catena {

// Too low, perhaps, once the counts have been pruned.
struct Occurrences {
  uint64_t count = 0;
  std::map<std::string, uint64_t> next_characters;  // as far as the counts reach
};

// How often a text occurred in all that was counted. Unknown if it is longer than order + 1 bytes.
// Only the longest n-grams have plain counts, so this reads their whole table.
std::optional<Occurrences> occurrences_of(const Counts& counts, std::string_view text,
                                          bool as_bytes);

// The count that the table for contexts of text.size() - 1 bytes holds for the text's last byte.
// Unknown if there is no such table.
std::optional<uint32_t> stored_count_of(const Counts& counts, std::string_view text);

}  // namespace catena
