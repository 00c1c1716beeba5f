#include "engine/prediction/text_bits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "engine/contexts/text_scorer.h"

namespace catena {

double bits_of(const Model& model, std::string_view text) {
  return TextScorer(model.records(), "").read(text);
}

// Counts the stretches of 16 bytes that a small table still holds. In a short text they are 8.
bool is_repetitive(std::string_view text) {
  constexpr size_t kMostSlots = 4096, kShortText = 128;
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  const size_t length = text.size() < kShortText ? 8 : 16;
  if (text.size() <= length) return false;
  const size_t stretches = text.size() - length + 1;
  const size_t slots = std::min(std::bit_ceil(4 * stretches), kMostSlots);
  std::array<uint32_t, kMostSlots> seen;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::fill_n(seen.begin(), slots, 1);
  size_t repeats = 0;
  for (size_t at = 0; at < stretches; ++at) {
    uint64_t first = 0, last = 0;
    std::memcpy(&first, &text[at], sizeof first);
    std::memcpy(&last, &text[at + length - sizeof last], sizeof last);
    const uint64_t hash = (std::rotl(first * kOdd, 32) + last) * kOdd;
    const auto fingerprint = static_cast<uint32_t>(hash >> 20);
    repeats += std::exchange(seen[(hash >> 52) & (slots - 1)], fingerprint) == fingerprint;
  }
  return 2 * repeats > stretches;
}

}  // namespace catena
