#include "engine/concepts/siblings.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>

#include "engine/concepts/log_line.h"

namespace catena {
namespace {

// A place becomes a slot once this many different words have stood there. Fewer are more often
// different messages: "opened" and "closed", or "up", "down" and "unknown".
constexpr size_t kWordsForSlot = 4;
constexpr size_t kWordsForExpectedSlot = 2;
constexpr size_t kWordsForSlotInShortMessage = 8;
// Words in capitals are mostly the few states of something, each of which is worth telling apart.
constexpr size_t kConstantsForSlot = 16;
constexpr size_t kPhrasesForSlot = 6;
constexpr uint32_t kMostWordsInValue = 4;

// A place where a pattern differs from the line with no excuse.
struct Variation {
  std::pair<size_t, size_t> place;  // the line's tokens there: the first, and how many
  size_t first_token;               // of the line's words there
  uint32_t words;                   // on the side that has more
  uint32_t first_word, last_word;   // the pattern's
};

struct Sibling {
  PatternRef ref;
  double support;
  std::vector<Variation> variations;
  bool is_short = false;  // it shares a single word with the line

  bool has_phrase() const {
    return std::ranges::any_of(variations, [](const Variation& v) { return v.words > 1; });
  }
};

// The words of a stretch, if they are few and stand together; failing words, its one slot.
LogTokens value_in(const Stretch& stretch) {
  if (stretch.words > kMostWordsInValue || stretch.has_alarm()) return {};
  if (stretch.words == 0) {
    const auto slot = std::ranges::find_if(stretch.tokens, &LogToken::is_slot);
    const bool is_alone = std::ranges::count_if(stretch.tokens, &LogToken::is_slot) == 1;
    return is_alone && stretch.values == 0 ? LogTokens(slot, 1) : LogTokens();
  }
  const LogTokens words(std::ranges::find_if(stretch.tokens, &LogToken::is_word), stretch.words);
  return std::ranges::all_of(words, &LogToken::is_word) ? words : LogTokens();
}

std::optional<Sibling> as_sibling(PatternSearch& search, PatternRef ref) {
  const Alignment& alignment = search.compare(ref);
  Sibling sibling{ref, alignment.support(), {}};
  double needed = 0;
  for (const Difference& difference : alignment.differences()) {
    if (difference.excuse != Difference::Excuse::kNone) continue;
    const LogTokens ours = value_in(difference.ours), theirs = value_in(difference.theirs);
    if (ours.empty() || theirs.empty()) return {};
    const auto words = static_cast<uint32_t>(std::max(ours.size(), theirs.size()));
    sibling.variations.push_back({{difference.ours.begin, difference.ours.tokens.size()},
                                  static_cast<size_t>(ours.data() - search.tokens().data()),
                                  words,
                                  theirs.front().hash,
                                  theirs.back().hash});
    needed += 1 + words;
  }
  sibling.is_short = sibling.support < needed;
  if (sibling.variations.empty() || (sibling.is_short && (needed > 2 || sibling.support < 1)))
    return {};
  return sibling;
}

// What leads to tokens[at]: the word before it with the signs between, or two words if that one is
// as short as "to" or "for". Empty if a value comes first.
LogTokens words_before(LogTokens tokens, size_t at) {
  size_t letters = 0;
  for (size_t begin = at; begin-- > 0 && !tokens[begin].is_slot();) {
    if (tokens[begin].is_word()) letters += tokens[begin].text.size();
    if (letters > 3) return tokens.subspan(begin, at - begin);
  }
  return {};
}

bool leads_to_slot(LogTokens wording, const PatternTable& table) {
  std::vector<PatternRef> related;
  std::vector<LogToken> tokens;
  table.find_related(wording, related);
  for (const PatternRef ref : related) {
    decode_template(table.encoded_template(ref), tokens);
    for (size_t at = find_message(tokens).begin; at < tokens.size(); ++at)
      if (tokens[at].words > 0 && std::ranges::equal(words_before(tokens, at), wording, {},
                                                     &LogToken::hash, &LogToken::hash))
        return true;
  }
  return false;
}

// How many different values the group shows in a place, the line's own included.
size_t values_at(const Variation& variation, std::span<const Sibling* const> group) {
  std::set<uint32_t> firsts, lasts;
  for (const Sibling* sibling : group) {
    for (const Variation& other : sibling->variations) {
      if (other.place != variation.place) continue;
      firsts.insert(other.first_word);
      lasts.insert(other.last_word);
    }
  }
  return std::min(firsts.size(), lasts.size()) + 1;
}

}  // namespace

std::vector<PatternRef> find_siblings(PatternSearch& search, const PatternTable* guide) {
  std::vector<Sibling> siblings;
  for (const PatternRef ref : search.near())
    if (auto sibling = as_sibling(search, ref)) siblings.push_back(std::move(*sibling));
  std::ranges::stable_sort(siblings, std::greater(), &Sibling::support);

  const auto is_expected = [&](const Variation& variation) {
    const LogTokens wording = words_before(search.tokens(), variation.first_token);
    return !wording.empty() && (leads_to_slot(wording, search.table()) ||
                                (guide != nullptr && leads_to_slot(wording, *guide)));
  };
  for (const Sibling& first : siblings) {
    const bool of_phrases = first.has_phrase();
    const auto is_shared = [&](const Variation& variation) {
      return std::ranges::contains(first.variations, variation.place, &Variation::place);
    };
    std::vector<const Sibling*> group;
    for (const Sibling& other : siblings)
      if ((of_phrases || !other.has_phrase()) && std::ranges::all_of(other.variations, is_shared))
        group.push_back(&other);

    const auto is_slot = [&](const Variation& variation) {
      const size_t values = values_at(variation, group);
      if (is_capitals(search.tokens()[variation.first_token].text))
        return values >= kConstantsForSlot;
      if (first.is_short) return values >= kWordsForSlotInShortMessage;
      if (variation.words > 1) return values >= kPhrasesForSlot;
      return values >= kWordsForSlot || (values >= kWordsForExpectedSlot && is_expected(variation));
    };
    if (std::ranges::all_of(first.variations, is_slot))
      return group | std::views::transform(&Sibling::ref) | std::ranges::to<std::vector>();
  }
  return {};
}

}  // namespace catena
