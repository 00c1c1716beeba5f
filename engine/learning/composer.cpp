#include "engine/learning/composer.h"

#include "engine/learning/episodes.h"
#include "engine/text/words.h"

namespace catena {
namespace {

using Method = Composition::Method;

// Probabilities of categories seen fewer times than this are not trusted.
constexpr uint64_t kMinFrequency = 20;

// Numbers vary, and a phrase stays within a line and does not end in space.
bool reads_as_phrase(std::string_view text, size_t split) {
  const auto is_number = [](std::string_view part) {
    return part.find_first_not_of(" 0123456789") == std::string_view::npos;
  };
  return text.find_first_of("\n\r\t") == std::string_view::npos && text.back() != ' ' &&
         !is_number(text.substr(0, split)) && !is_number(text.substr(split));
}

}  // namespace

void Composer::compose_slowly(Token first, Token second, std::string_view text, uint64_t clock) {
  if (settings_.compose.method == Method::kPhrases)
    return compose_phrase(first, second, text, clock);
  if (first.bytes == 0) return;
  const std::string_view both = text.substr(0, first.bytes + second.bytes);
  if (settings_.compose.method == Method::kAuto) {
    // Joining only whole categories leaves a mix of lengths, and a gap of unknown length is much
    // harder to fill. So take as much of the second as makes the length aimed for.
    add(both, first.bytes, length_limit(), clock);
  } else if (worth_joining(first, second, clock)) {
    add(both, first.bytes, UINT32_MAX, clock);
  }
}

void Composer::add(std::string_view text, uint32_t split, uint32_t most_characters,
                   uint64_t clock) {
  if (text.size() > kMaxCategoryBytes) return;
  uint32_t characters = 0, bytes = 0;
  for (; bytes < text.size() && characters < most_characters; ++characters) {
    const Character next = settings_.bytes ? Character{0, 1} : first_character(text.substr(bytes));
    // A byte that is no character stays alone, or it would later match the start of a valid one.
    if (next.code < 0) return;
    bytes += next.size;
  }
  text = text.substr(0, bytes);
  if (split > 0 && split < bytes && records_.vocabulary.find(text) == kNoCategory)
    records_.add_category(text, characters, split, clock);
}

bool Composer::worth_joining(Token first, Token second, uint64_t clock) {
  const double threshold = settings_.compose.threshold;
  const auto following = [&] {
    const double p = observe_follower(first.category, second.category, clock);
    return records_.vocabulary[first.category].frequency < kMinFrequency ? 0 : p;
  };
  switch (settings_.compose.method) {
    case Method::kBound:
      return true;
    case Method::kFrac:
      return (chance_at(clock, settings_.seed) >> 16) * 0x1p-48 < threshold;
    case Method::kImprove: {
      const double p = following(), l1 = first.characters, l2 = second.characters;
      return p * (l1 + l2) - (l1 + p * l2) / 2 >= threshold;
    }
    case Method::kMu: {
      const double p = following();
      const Category& category = records_.vocabulary[second.category];
      const double prior = static_cast<double>(category.frequency) / (clock + 1 - category.created);
      return category.frequency >= kMinFrequency && p > threshold * prior;
    }
    default:
      return false;
  }
}

// Every word becomes a category, with the space before it. Whole words and signs are then joined
// if they occur together far more than apart.
void Composer::compose_phrase(Token first, Token second, std::string_view text, uint64_t clock) {
  constexpr double kLeastMeetings = 3.5, kLeastAssociation = 0.25;
  const std::string_view both = text.substr(0, first.bytes + second.bytes);
  const std::string_view from_second = text.substr(first.bytes);
  const size_t word = spaced_word_bytes(from_second.substr(0, kMaxWordBytes));
  const bool splits_word = first.bytes > 0 && is_inside_word(text, first.bytes);
  if (!splits_word && word > second.bytes)
    return add(from_second.substr(0, word), second.bytes, UINT32_MAX, clock);
  if (first.bytes == 0) return;

  const double p = observe_follower(first.category, second.category, clock);
  const double firsts = records_.vocabulary[first.category].frequency;
  const double seconds = records_.vocabulary[second.category].frequency;
  // A follower's weight remembers about 50 sightings; one alone says little.
  const double meetings = std::min(p * firsts, seconds);
  if (p * std::min(firsts, 50.0) < kLeastMeetings ||
      meetings < kLeastAssociation * std::sqrt(firsts * seconds) || splits_word ||
      is_inside_word(text, both.size()) || !reads_as_phrase(both, first.bytes))
    return;
  add(both, first.bytes, UINT32_MAX, clock);
  if (both[0] == ' ')
    add(both.substr(1), first.bytes - 1, UINT32_MAX, clock);  // for a line's start
}

// Returns P(second | first) as it stood before this sighting.
double Composer::observe_follower(CategoryId first, CategoryId second, uint64_t clock) {
  EdgeGraph& followers = records_.followers;
  followers.cover(records_.vocabulary.id_limit());
  EdgeGroup& group = *followers.groups(first);
  const uint16_t weight =
      reinforce_group(followers, group, second, follower_rule_, chance_at(clock, settings_.seed));
  const uint64_t frequency = records_.vocabulary[first].frequency;
  if (frequency < 2) return 0;

  // Weights start at 0, so those of a young group sum to less than 1.
  const double rate = static_cast<double>(follower_rule_.rate) / kWeightOne;
  double unlearned = 1, factor = 1 - rate;
  for (uint64_t updates = frequency - 1; updates > 0; updates /= 2, factor *= factor)
    if (updates % 2 == 1) unlearned *= factor;
  return std::min(1.0, weight / (kWeightOne * (1 - unlearned)));
}

}  // namespace catena
