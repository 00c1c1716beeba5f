#include "engine/evaluation/episode_scorer.h"

namespace catena {
namespace {

// The whole characters that both texts begin with.
uint32_t shared_characters(std::string_view a, std::string_view b, bool as_bytes) {
  uint32_t characters = 0;
  for (; !a.empty(); ++characters) {
    const size_t size = as_bytes ? 1 : first_character(a).size;
    if (!b.starts_with(a.substr(0, size))) break;
    a.remove_prefix(size);
    b.remove_prefix(size);
  }
  return characters;
}

}  // namespace

std::span<const Candidate> EpisodeScorer::score(const Episode& episode, Tally& tally) {
  const uint32_t characters = episode.target.characters;
  ++tally.episodes;
  tally.characters += characters;
  tally.training_frequency += model_.vocabulary()[episode.target.category].frequency;
  if (model_.settings().order > 0) type_words(episode, tally);

  const std::span<const Candidate> candidates = filler_.fill(episode.gap, options_.top);
  if (candidates.empty()) return candidates;
  const auto place = std::ranges::find(candidates, episode.text, &Candidate::text);
  if (place == candidates.begin()) {
    ++tally.correct;
    tally.matched += characters;
  }
  if (place != candidates.end()) {
    ++tally.correct_in_top;
    tally.matched_in_top += characters;
  }
  tally.matched_in_part +=
      shared_characters(episode.text, candidates[0].text, model_.settings().bytes);
  return candidates;
}

void EpisodeScorer::type_words(const Episode& episode, Tally& tally) {
  const uint32_t every = options_.keys_every > 0 ? options_.keys_every
                         : episode.number < 8192 ? 1
                                                 : 32;
  if (episode.number % every != 0) return;
  tally.keys += uint64_t{every} * episode.target.characters;

  const std::string_view text(episode.gap.left.begin(), episode.gap.right.end());
  const size_t first = episode.gap.left.size();
  for (size_t at = first; at < first + episode.text.size(); ++at) {
    // A word too long to be completed is not looked at to its end.
    const size_t bytes = word_bytes(text.substr(at, kMaxWordBytes - U8_MAX_LENGTH));
    if (bytes > 0 && !is_inside_word(text, at))
      tally.keys_saved += every * keys_saved(text, at, bytes);
  }
}

// The usual measure: choosing a word costs one key and adds the space after it, and a suggestion
// that was passed over is not offered again.
size_t EpisodeScorer::keys_saved(std::string_view text, size_t start, size_t bytes) {
  const std::string_view word = text.substr(start, bytes), after = text.substr(start + bytes);
  const size_t space = after.starts_with(' ') || after.starts_with('\n') ? 1 : 0;
  size_t left = shared_characters(word, word, false);
  passed_over_.clear();
  for (size_t typed = 0; typed < bytes; typed += first_character(word.substr(typed)).size, --left) {
    std::erase_if(passed_over_, [&](const std::string& other) {
      return other.size() <= typed || !other.starts_with(word.substr(0, typed));
    });
    const CompletionOptions wanted{.top = options_.top + passed_over_.size(), .this_word = true};
    uint32_t shown = 0;
    for (const Completion& offer : completer_.complete(text.substr(0, start + typed), wanted)) {
      if (std::ranges::find(passed_over_, offer.word) != passed_over_.end()) continue;
      if (offer.word == word) return left + space - 1;
      passed_over_.push_back(offer.word);
      if (++shown == options_.top) break;
    }
  }
  return 0;
}

}  // namespace catena
