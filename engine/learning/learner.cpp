#include "engine/learning/learner.h"

#include "engine/model/budget.h"
#include "engine/model/removal.h"

namespace catena {

Learner::Learner(MutableModel& model, uint32_t threads, Observer* observer)
    : model_(model),
      records_(model.records()),
      stream_(model.stream()),
      observer_(observer),
      log_(records_.patterns, stream_.line),
      composer_(model.records(), model.settings()),
      tuner_(model),
      worker_(threads > 1 && model.settings().order > 0) {}

void Learner::read(std::string_view piece, const LearningMode& mode) {
  if (!model_.settings().learns_patterns() || !mode.counts) return read_text(piece, mode);
  log_.read(piece, [&](std::string_view line) { read_text(line, mode); });
}

void Learner::read_text(std::string_view piece, const LearningMode& mode) {
  stream_.view.text += piece;
  learn(mode, false);
  stream_.view.keep_behind(kMaxCategoryBytes);
}

void Learner::end_document(const LearningMode& mode) {
  log_.end_document([&](std::string_view line) { read_text(line, mode); });
  learn(mode, true);
  play(0);
  stream_ = {};
}

uint64_t Learner::categories_read() const {
  return records_.clock->episodes + stream_.window.size() - stream_.played;
}

// The paper's Figure 1, many episodes at a time. Composing needs no predictions, so the window can
// run ahead of the episodes, which then know what to fetch from memory.
void Learner::learn(const LearningMode& mode, bool at_end) try {
  for (;;) {
    const uint64_t pause = Tuner::next_sample_after(categories_read());
    const size_t start = stream_.view.cursor;

    // Move the window, and compose.
    move_window(pause, mode.composes, at_end);
    // Count the bytes that it passed over.
    if (mode.counts && model_.settings().order > 0)
      worker_.submit([this, start] { records_.counts.count(stream_.view.behind(), start); });
    // Predict each category from its neighbours, and update their edges.
    play(model_.settings().right);
    worker_.finish();

    if (categories_read() < pause) return;  // the text ran out
    do_periodic_work(pause, mode);
  }
} catch (...) {
  worker_.wait();
  throw;
}

void Learner::do_periodic_work(uint64_t clock, const LearningMode& mode) {
  static_assert(kInterval % Tuner::kLongestPause == 0);
  if (mode.counts) tuner_.sample(clock, mode.composes, worker_);
  if (clock % kInterval != 0) return;
  recycle_if_due(records_, stream_, model_.settings(), clock);
  const bool shrank = keep_in_budget(model_, clock, mode.reserved_bytes);
  if (observer_ == nullptr) return;
  if (shrank) observer_->on_shrink();
  observer_->on_interval(clock);
}

// Segments until the clock reads `until` or the text runs out, noting each category and composing
// it with the one before.
void Learner::move_window(uint64_t until, bool composes, bool at_end) {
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
    if (composes) {
      if (composer_.reads_frequencies()) note_sightings(clock + 1);
      composer_.compose(previous, token, {ahead.data() - previous.bytes, ahead.end()}, clock);
    }
    previous = token;
    ahead.remove_prefix(token.bytes);
  }
  note_sightings(clock);
  stream_.view.cursor = stream_.view.text.size() - ahead.size();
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
  play_episodes(records_, model_.settings(), window, stream_.played, last, buffers_);
  stream_.played = std::min<size_t>(last, model_.settings().left);
  window.erase(window.begin(), window.begin() + (last - stream_.played));
}

}  // namespace catena
