#include "engine/tasks/secret_pieces.h"

#include <algorithm>
#include <charconv>

#include "engine/tasks/hypothesis/text_features.h"
#include "engine/text/ascii.h"
#include "engine/text/unicode.h"
#include "engine/text/utf8.h"
#include "engine/text/words.h"

namespace catena::tasks {
namespace {

constexpr size_t kLeastCode = 4, kCodeRun = 6, kLeastRun = 12, kMostRun = 32;

bool is_code(std::string_view word) {
  const size_t digits = std::ranges::count_if(word, ascii::is_digit);
  if (digits == word.size()) return digits >= kCodeRun;
  const auto capital_after_small = [](char first, char second) {
    return first >= 'a' && first <= 'z' && second != ascii::lower(second);
  };
  return word.size() >= kLeastCode &&
         (digits > 0 || std::ranges::adjacent_find(word, capital_after_small) != word.end());
}

}  // namespace

SecretPieces::SecretPieces(std::string_view text) : text_(text) {
  const std::string spaced = folded_and_spaced(text);
  add_runs(ascii::trimmed(spaced), std::clamp(text.size() / 2, kLeastRun, kMostRun));

  for (size_t at = 0; at < text.size();) {
    const std::string_view word = text.substr(at, word_bytes(text.substr(at), Letter::kPart));
    const bool is_value = at > 0 && (text[at - 1] == '=' || text[at - 1] == ':');
    if (is_code(word)) {
      add_runs(case_folded(word), kCodeRun);
    } else if (word.size() >= (is_value ? kCodeRun : kLeastRun)) {
      add_runs(case_folded(word), SIZE_MAX);
    }
    at += word.empty() ? first_character(text.substr(at)).size : word.size();
  }

  float value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && text.size() >= kLeastCode)
    number_ = value;
}

void SecretPieces::add_runs(std::string_view text, size_t size) {
  size = std::min(size, text.size());
  if (size == 0) return;
  sizes_.insert(size);
  for (size_t at = 0; at + size <= text.size(); ++at) pieces_.emplace(text.substr(at, size));
}

bool SecretPieces::occur_in(std::string_view other) const {
  if (pieces_.empty()) return false;
  if (other.contains(text_)) return true;  // folding may join its ends to their neighbours
  const std::string spaced = folded_and_spaced(other);
  for (const size_t size : sizes_)
    for (size_t at = 0; at + size <= spaced.size(); ++at)
      if (pieces_.contains(std::string_view(spaced).substr(at, size))) return true;
  return false;
}

}  // namespace catena::tasks
