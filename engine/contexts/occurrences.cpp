#include "engine/contexts/occurrences.h"

#include <unordered_map>

#include "engine/text/utf8.h"

namespace catena {

// Each occurrence of a text is the end of exactly one of the longest n-grams.
std::optional<Occurrences> occurrences_of(const Counts& counts, std::string_view text,
                                          bool as_bytes) {
  if (counts.order() == 0 || text.size() > counts.order() + 1) return {};
  if (text.size() == counts.order() + 1) return Occurrences{*stored_count_of(counts, text), {}};

  // A context that ends in all of the text but its last byte may be followed by that. One that ends
  // in the text and `extra` bytes more may be followed by the end of the next character.
  const uint32_t size = text.size(), stem_size = size - std::min(size, 1U);
  const uint32_t most_extra = std::min(as_bytes ? 0U : U8_MAX_LENGTH - 1, counts.order() - size);
  const ContextBytes whole = context_of(text), mask = last_bytes(~ContextBytes{0}, size);
  const ContextBytes stem = whole >> 8, stem_mask = last_bytes(~ContextBytes{0}, stem_size);
  Occurrences found;
  std::unordered_map<uint64_t, uint64_t> endings;  // by their size, then their bytes
  counts.walk<false>(counts.longest_table(), [&](ContextBytes context, Counts::Entry entry) {
    if ((context & stem_mask) == stem && size > 0)
      found.count += counts.observe(entry, text.back()).count;
    for (uint32_t extra = 0; extra <= most_extra; ++extra) {
      if ((context >> 8 * extra & mask) != whole) [[likely]]
        continue;
      const auto begun = static_cast<uint64_t>(last_bytes(context, extra));
      if (extra > 0 && U8_COUNT_TRAIL_BYTES(begun >> 8 * (extra - 1)) != static_cast<int>(extra))
        continue;
      counts.for_each_successor(entry, [&](uint8_t byte, uint32_t count) {
        endings[uint64_t{extra + 1} << 32 | begun << 8 | byte] += count;
      });
    }
  });
  if (size == 0) found.count = counts.totals().bytes;

  for (const auto& [ending, count] : endings) {
    const std::string character = text_of(ending, ending >> 32);
    // The first byte of a longer character is left to that, unless the counts do not reach its end.
    const uint32_t trail = U8_COUNT_TRAIL_BYTES(character[0]);
    const bool is_inner = !as_bytes && size == 0 && U8_IS_TRAIL(character[0]);
    if (!is_inner && (character.size() == trail + 1 || trail > most_extra))
      found.next_characters[character] = count;
  }
  return found;
}

std::optional<uint32_t> stored_count_of(const Counts& counts, std::string_view text) {
  for (uint32_t table = 0; table + 1 < counts.tables(); ++table) {
    if (counts.length_of(table) + 1 != text.size()) continue;
    return counts
        .observe(counts.find(table, context_of(text.substr(0, text.size() - 1))), text.back())
        .count;
  }
  return {};
}

}  // namespace catena
