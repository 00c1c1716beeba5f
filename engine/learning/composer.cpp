#include "engine/learning/composer.h"

#include "engine/learning/episodes.h"

namespace catena {
namespace {

// Probabilities of categories seen fewer times than this are not trusted.
constexpr uint64_t kMinFrequency = 20;

}  // namespace

bool Composer::can_join(Token first, Token second, std::string_view text) const {
  // A byte that is no character stays alone, or it would later match the start of a valid one.
  const auto is_stray = [&](Token token, uint8_t byte) { return token.bytes == 1 && byte >= 0x80; };
  return text.size() <= kMaxCategoryBytes &&
         (settings_.bytes || !(is_stray(first, text.front()) || is_stray(second, text.back())));
}

bool Composer::worth_joining(Token first, Token second, uint64_t clock) {
  const double threshold = settings_.compose.threshold;
  switch (settings_.compose.method) {
    case Composition::Method::kNone:
      return false;
    case Composition::Method::kBound:
      return true;
    case Composition::Method::kFrac:
      return (chance_at(clock, settings_.seed) >> 16) * 0x1p-48 < threshold;
    case Composition::Method::kImprove: {
      const double p = observe_follower(first.category, second.category, clock);
      const double l1 = first.characters, l2 = second.characters;
      return p * (l1 + l2) - (l1 + p * l2) / 2 >= threshold;
    }
    case Composition::Method::kMu: {
      const double p = observe_follower(first.category, second.category, clock);
      const Category& category = records_.vocabulary[second.category];
      const double prior = static_cast<double>(category.frequency) / (clock + 1 - category.created);
      return category.frequency >= kMinFrequency && p > threshold * prior;
    }
  }
  return false;
}

// Returns P(second | first) as it stood before this sighting.
double Composer::observe_follower(CategoryId first, CategoryId second, uint64_t clock) {
  EdgeGraph& followers = records_.followers;
  followers.cover(records_.vocabulary.id_limit());
  EdgeGroup& group = *followers.groups(first);
  const uint16_t weight =
      reinforce_group(followers, group, second, follower_rule_, chance_at(clock, settings_.seed));
  const uint64_t frequency = records_.vocabulary[first].frequency;
  if (frequency < kMinFrequency) return 0;

  // Weights start at 0, so those of a young group sum to less than 1.
  const double rate = static_cast<double>(follower_rule_.rate) / kWeightOne;
  double unlearned = 1, factor = 1 - rate;
  for (uint64_t updates = frequency - 1; updates > 0; updates /= 2, factor *= factor)
    if (updates % 2 == 1) unlearned *= factor;
  return std::min(1.0, weight / (kWeightOne * (1 - unlearned)));
}

}  // namespace catena
