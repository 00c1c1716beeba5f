#include "engine/learning/learner.h"

#include "engine/learning/budget.h"
#include "engine/learning/recycling.h"

namespace catena {

Learner::Learner(MutableModel& model)
    : model_(model),
      records_(model.records()),
      stream_(model.stream()),
      composer_(model.records(), model.settings()) {}

void Learner::read(std::string_view piece) {
  stream_.view.text += piece;
  learn(false);
  stream_.view.keep_behind(stream_.window.empty() ? 0 : stream_.window.back().bytes);
}

void Learner::end_document() {
  learn(true);
  play(0);
  stream_ = {};
}

uint64_t Learner::categories_read() const {
  return records_.clock->episodes + stream_.window.size() - stream_.played;
}

// Figure 1, a beat's worth at a time. Composing needs no predictions, so the window can run ahead
// of the episodes, which then know what to fetch from memory.
void Learner::learn(bool at_end) {
  for (;;) {
    const uint64_t before = categories_read();
    move_window(at_end);
    play(model_.settings().right);
    const uint64_t clock = categories_read();
    if (clock == before || clock % kBeat != 0) return;
    recycle_if_due(model_, clock);
    if (keep_in_budget(model_, clock) && on_shrink) on_shrink();
    if (on_beat) on_beat(clock);
  }
}

// Segments up to the next beat, noting each category and composing it with the one before.
void Learner::move_window(bool at_end) {
  Vocabulary& vocabulary = records_.vocabulary;
  const bool as_bytes = model_.settings().bytes;
  const uint64_t period_start = records_.clock->period_start;
  std::string_view ahead = stream_.view.ahead();
  Token previous = stream_.window.empty() ? Token{} : stream_.window.back();

  uint64_t clock = categories_read();
  for (const uint64_t beat = (clock / kBeat + 1) * kBeat; clock < beat; ++clock) {
    if (ahead.size() < (at_end ? 1 : TextView::lookahead(vocabulary))) break;
    Match match = first_category(vocabulary, ahead, as_bytes);
    if (match.category == kNoCategory)
      match.category = add_category(ahead.substr(0, match.bytes), 1, 0, clock);

    Category& category = vocabulary[match.category];
    category.recent = category.frequency_since(period_start) + 1;
    category.last_seen = clock;
    ++category.frequency;
    const Token token{match.category, static_cast<uint16_t>(match.bytes),
                      static_cast<uint16_t>(category.characters)};
    stream_.window.push_back(token);

    if (composing && previous.bytes > 0) {
      const std::string_view both(ahead.data() - previous.bytes, previous.bytes + token.bytes);
      if (composer_.joins(previous, token, both, clock) && vocabulary.find(both) == kNoCategory)
        add_category(both, previous.characters + token.characters, previous.bytes, clock);
    }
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

CategoryId Learner::add_category(std::string_view text, uint32_t characters, uint32_t split,
                                 uint64_t clock) {
  const CategoryId id = records_.vocabulary.add(text, characters, split, clock);
  records_.graph.cover(records_.vocabulary.id_limit());
  return id;
}

}  // namespace catena
