#include "engine/learning/learner.h"

#include "engine/model/removal.h"

namespace catena {

Learner::Learner(MutableModel& model, uint32_t threads)
    : model_(model),
      records_(model.records()),
      stream_(model.stream()),
      composer_(model.records(), model.settings()),
      tuner_(model),
      side_(threads > 1 && model.settings().order > 0) {}

void Learner::read(std::string_view piece) {
  stream_.view.text += piece;
  learn(false);
  stream_.view.keep_behind(kMaxCategoryBytes);
}

void Learner::end_document() {
  learn(true);
  play(0);
  stream_ = {};
}

uint64_t Learner::categories_read() const {
  return records_.clock->episodes + stream_.window.size() - stream_.played;
}

void Learner::learn(bool at_end) try {
  static_assert(kBeat % Tuner::kLongestPause == 0);
  for (;;) {
    const uint64_t clock = Tuner::next_sample_after(categories_read());
    play_until(clock, at_end);
    if (categories_read() < clock) return;

    if (counting) tuner_.sample(clock, composing, side_);
    if (clock % kBeat != 0) continue;
    recycle_if_due(model_, clock);
    if (keep_in_budget(model_, clock, bounds) && on_shrink) on_shrink();
    if (on_beat) on_beat(clock);
  }
} catch (...) {
  side_.wait();
  throw;
}

// Figure 1, many episodes at a time. Composing needs no predictions, so the window can run ahead
// of the episodes, which then know what to fetch from memory. The counts follow close behind it.
void Learner::play_until(uint64_t clock, bool at_end) {
  constexpr uint64_t kStride = 128;
  const bool counts = counting && records_.counts.order() > 0;
  const size_t start = counted_ = stream_.view.cursor;
  for (bool more = true; more;) {
    more = move_window(std::min(clock, categories_read() + kStride), at_end) &&
           categories_read() < clock;
    const size_t end = stream_.view.cursor;
    if (counts) count_until(more ? end - (end - start) % CountTrie::kBatch : end);
  }
  play(model_.settings().right);
  side_.finish();
}

void Learner::count_until(size_t end) {
  side_.post([this, end] {
    records_.counts.count({stream_.view.text.data(), end}, counted_);
    counted_ = end;
  });
}

// Segments until the clock reads `until`, noting each category and composing it with the one
// before. Returns false if the text ran out first.
bool Learner::move_window(uint64_t until, bool at_end) {
  Vocabulary& vocabulary = records_.vocabulary;
  const bool as_bytes = model_.settings().bytes;
  const size_t margin = std::max(tuner_.lookahead(), composer_.lookahead());
  std::vector<Token>& window = stream_.window;
  std::string_view ahead = stream_.view.ahead();
  Token previous = window.empty() ? Token{} : window.back();
  uint64_t clock = categories_read(), noted = clock;
  // A category's record is seldom in the cache, so it is left until it is needed.
  const auto note_sightings = [&](uint64_t end) {
    for (; noted < end; ++noted) note_sighting(window.end()[noted - end], noted);
  };

  for (; clock < until; ++clock) {
    if (ahead.size() < (at_end ? 1 : TextView::lookahead(vocabulary) + margin)) break;
    Token token = first_token(vocabulary, ahead, as_bytes);
    if (token.category == kNoCategory)
      token.category = records_.add_category(ahead.substr(0, token.bytes), 1, 0, clock);
    vocabulary.prefetch(token.category);
    window.push_back(token);
    if (composing) {
      if (composer_.reads_frequencies()) note_sightings(clock + 1);
      composer_.compose(previous, token, {ahead.data() - previous.bytes, ahead.end()}, clock);
    }
    previous = token;
    ahead.remove_prefix(token.bytes);
  }
  note_sightings(clock);
  stream_.view.cursor = stream_.view.text.size() - ahead.size();
  return clock == until;
}

void Learner::note_sighting(Token token, uint64_t clock) {
  Category& category = records_.vocabulary[token.category];
  category.recent = category.frequency_since(records_.clock->period_start) + 1;
  category.last_seen = clock;
  ++category.frequency;
  Lengths& lengths = *records_.lengths;
  ++lengths.targets[std::min<size_t>(token.bytes, lengths.targets.size() - 1)];
  ++lengths.all_targets;
}

// Plays every episode but the last `waiting`, and drops the tokens that are needed no more.
void Learner::play(size_t waiting) {
  std::vector<Token>& window = stream_.window;
  if (window.size() <= stream_.played + waiting) return;
  const size_t last = window.size() - waiting;
  play_episodes(records_, model_.settings(), window, stream_.played, last, ballot_);
  stream_.played = std::min<size_t>(last, model_.settings().left);
  window.erase(window.begin(), window.begin() + (last - stream_.played));
}

}  // namespace catena
