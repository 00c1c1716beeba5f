#include "engine/upkeep/secret.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/contexts/occurrences.h"
#include "engine/text/words.h"

namespace catena {
namespace {

// A part of so many characters is enough to tell one text from another.
constexpr size_t kTelling = 4;

bool is_unusual(int32_t before, int32_t code) {
  if (code < 0 || u_isdigit(code) || (u_isupper(code) && before >= 0 && u_islower(before)))
    return true;
  if (code >= 0x80) return letter_of(code) == Letter::kNone && !u_ispunct(code);
  return !u_isalpha(code) && !std::string_view(" \n,.;!?'\"-").contains(static_cast<char>(code));
}

size_t pair_at(std::string_view text, size_t at) {
  return static_cast<uint8_t>(text[at]) << 8 | static_cast<uint8_t>(text[at + 1]);
}

// Calls visit(piece) for each longest stretch without any of the separators.
template <class Visit>
void for_each_between(std::string_view text, std::string_view separators, Visit visit) {
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos;) {
    const std::string_view piece = text.substr(at, text.find_first_of(separators, at) - at);
    visit(piece);
    at += piece.size();
  }
}

}  // namespace

Secret::Secret(const Model& model, std::string_view text)
    : counts_(model.records().counts), text_(text), offsets_{0} {
  for (int32_t before = -1; offsets_.back() < text.size();) {
    Character character = first_character(text.substr(offsets_.back()));
    if (model.settings().bytes && character.size > 1) character = {-1, 1};
    offsets_.push_back(offsets_.back() + character.size);
    unusual_.push_back(is_unusual(before, character.code));
    before = character.code;
  }

  for (size_t first = 0; first + kTelling <= unusual_.size(); ++first) {
    const auto flags = unusual_.begin() + first;
    if (counts_.order() == 0 || std::find(flags, flags + kTelling, true) != flags + kTelling)
      add(part_at(first, kTelling));
  }
  // The longest n-grams have plain counts, which say nothing of their surroundings.
  const size_t longest = counts_.order() + 1;
  for (size_t at = 0; longest > 1 && at + longest <= text.size(); ++at)
    add(text.substr(at, longest));
  for_each_between(text, "\n", [&](std::string_view line) {
    if (line.size() == text.size() || model.length_of(line) >= kTelling) add(line);
  });
  add_rare_parts();
  add_implied_parts();
}

std::string_view Secret::part_at(size_t first, size_t characters) const {
  if (first + characters >= offsets_.size()) return {};
  return text_.substr(offsets_[first], offsets_[first + characters] - offsets_[first]);
}

size_t Secret::character_at(size_t byte) const {
  return std::ranges::lower_bound(offsets_, byte) - offsets_.begin();
}

void Secret::add(std::string_view part) {
  if (part.empty() || has_distinctive_part(part)) return;
  parts_.insert(part);
  lengths_.insert(part.size());
  if (part.size() == 1) {
    lone_bytes_.set(static_cast<uint8_t>(part[0]));
  } else {
    first_pairs_.set(pair_at(part, 0));
  }
}

// A continuation count is the number of different surroundings in which a part was seen, so it does
// not grow when a text is repeated.
void Secret::add_rare_parts() {
  std::unordered_map<std::string_view, uint32_t> in_text;
  for (size_t first = 0; first < unusual_.size(); ++first)
    for (size_t characters = 1; characters <= kTelling; ++characters)
      if (const std::string_view part = part_at(first, characters); part.size() <= kTelling)
        ++in_text[part];
  for (uint32_t table = 0; table + 2 < counts_.tables(); ++table) {
    const size_t size = counts_.length_of(table) + 1;
    for (size_t at = 0; size > kTelling && at + size <= text_.size(); ++at)
      ++in_text[text_.substr(at, size)];
  }
  for (const auto& [part, times] : in_text) {
    const uint32_t by_chance = part.size() < kTelling ? 0 : 1;
    if (stored_count_of(counts_, part).value_or(UINT32_MAX) <= times + by_chance) add(part);
  }
}

// Goes on until nothing is added, so that forgetting the text again finds nothing new.
void Secret::add_implied_parts() {
  for (size_t known = 0; std::exchange(known, parts_.size()) != parts_.size();) {
    add_starts_of_words();
    add_pieces_of_characters();
  }
}

// The start of a word takes its surroundings from what stood before it, so it can look common
// although the word is not.
void Secret::add_starts_of_words() {
  for_each_between(text_, " \n", [&](std::string_view word) {
    if (!has_distinctive_part(word)) return;
    const size_t first = character_at(word.data() - text_.data());
    for (const std::string_view part : {part_at(first, kTelling), part_at(first + 1, kTelling)})
      if (!part.empty() && part.end() <= word.end()) add(part);
  });
}

// Pairs of bytes would spell a character that only the text has. The pairs in other characters
// always have few surroundings, and must stay.
void Secret::add_pieces_of_characters() {
  std::unordered_map<std::string_view, uint32_t> in_text;
  for (size_t index = 0; index < unusual_.size(); ++index) {
    const std::string_view character = part_at(index, 1);
    if (character.size() == 1 || !has_distinctive_part(character)) continue;
    const size_t end = std::min(offsets_[index + 1], text_.size() - 1);
    for (size_t at = std::max<size_t>(offsets_[index], 1) - 1; at < end; ++at)
      ++in_text[text_.substr(at, 2)];
  }
  for (const auto& [pair, times] : in_text)
    if (stored_count_of(counts_, pair).value_or(UINT32_MAX) <= times + 1) add(pair);
}

bool Secret::has_distinctive_part(std::string_view text) const {
  for (size_t at = 0; at < text.size(); ++at) {
    if (lone_bytes_[static_cast<uint8_t>(text[at])]) return true;
    if (at + 1 == text.size() || !first_pairs_[pair_at(text, at)]) continue;
    for (const size_t length : lengths_) {
      if (at + length > text.size()) break;
      if (parts_.contains(text.substr(at, length))) return true;
    }
  }
  return false;
}

size_t Secret::unusual_characters(size_t begin, size_t end) const {
  size_t unusual = 0;
  for (size_t at = begin; at < end;) {
    const size_t word_begin = text_.find_last_of(" \n", at) + 1;
    const size_t word_end = std::min(text_.find_first_of(" \n", at), text_.size());
    if (word_end > at && has_distinctive_part(text_.substr(word_begin, word_end - word_begin)))
      unusual += characters(at, std::min(word_end, end));
    at = word_end + 1;
  }
  return unusual;
}

void Secret::add_rarest_part(size_t begin, size_t end, size_t characters) {
  std::string_view rarest;
  uint32_t least = UINT32_MAX;
  for (size_t first = character_at(begin); first + characters <= character_at(end); ++first) {
    const std::string_view part = part_at(first, characters);
    const uint32_t count = stored_count_of(counts_, part).value_or(0);
    if (count >= least || has_distinctive_part(part)) continue;
    rarest = part;
    least = count;
  }
  add(rarest);
  add_implied_parts();
}

std::vector<uint32_t> Secret::ends_of(std::string_view text) const {
  std::vector<uint32_t> places;
  for (size_t at = 0; (at = text_.find(text.back(), at) + 1) > 0 && at < text_.size();) {
    const std::string_view before = text_.substr(0, at);
    if (before.ends_with(text) || text.ends_with(before)) places.push_back(at);
  }
  return places;
}

std::vector<uint32_t> Secret::beginnings_of(std::string_view text) const {
  std::vector<uint32_t> places;
  for (size_t at = 0; (at = text_.find(text.front(), at + 1)) != text_.npos;) {
    const std::string_view after = text_.substr(at);
    if (after.starts_with(text) || text.starts_with(after)) places.push_back(at);
  }
  return places;
}

}  // namespace catena
