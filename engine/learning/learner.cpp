#include "engine/learning/learner.h"

#include "engine/learning/budget.h"
#include "engine/learning/recycling.h"

namespace catena {

Learner::Learner(MutableModel& model)
    : model_(model),
      records_(model.records()),
      stream_(model.stream()),
      composer_(model.records(), model.settings()),
      tuner_(model) {}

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

// Figure 1, many episodes at a time. Composing needs no predictions, so the window can run ahead
// of the episodes, which then know what to fetch from memory.
void Learner::learn(bool at_end) {
  static_assert(kBeat % Tuner::kLongestPause == 0);
  for (;;) {
    const uint64_t clock = Tuner::next_sample_after(categories_read());
    const size_t cursor = stream_.view.cursor;
    move_window(clock, at_end);
    if (counting && records_.counts.order() > 0)
      records_.counts.count(stream_.view.behind(), cursor);
    play(model_.settings().right);
    if (categories_read() < clock) return;

    if (counting) tuner_.sample(clock, composing);
    if (clock % kBeat != 0) continue;
    recycle_if_due(model_, clock);
    if (keep_in_budget(model_, clock) && on_shrink) on_shrink();
    if (on_beat) on_beat(clock);
  }
}

// Segments until the clock reads `until`, noting each category and composing it with the one
// before.
void Learner::move_window(uint64_t until, bool at_end) {
  Vocabulary& vocabulary = records_.vocabulary;
  Lengths& lengths = *records_.lengths;
  const bool as_bytes = model_.settings().bytes;
  const uint64_t period_start = records_.clock->period_start;
  const size_t margin = std::max(tuner_.lookahead(), composer_.lookahead());
  std::string_view ahead = stream_.view.ahead();
  Token previous = stream_.window.empty() ? Token{} : stream_.window.back();

  for (uint64_t clock = categories_read(); clock < until; ++clock) {
    if (ahead.size() < (at_end ? 1 : TextView::lookahead(vocabulary) + margin)) break;
    Match match = first_category(vocabulary, ahead, as_bytes);
    if (match.category == kNoCategory)
      match.category = records_.add_category(ahead.substr(0, match.bytes), 1, 0, clock);

    Category& category = vocabulary[match.category];
    category.recent = category.frequency_since(period_start) + 1;
    category.last_seen = clock;
    ++category.frequency;
    ++lengths.targets[std::min<size_t>(match.bytes, lengths.targets.size() - 1)];
    ++lengths.all_targets;
    const Token token{match.category, static_cast<uint16_t>(match.bytes),
                      static_cast<uint16_t>(category.characters)};
    stream_.window.push_back(token);

    if (composing)
      composer_.compose(previous, token, {ahead.data() - previous.bytes, ahead.end()}, clock);
    previous = token;
    ahead.remove_prefix(match.bytes);
  }
  stream_.view.cursor = stream_.view.text.size() - ahead.size();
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
