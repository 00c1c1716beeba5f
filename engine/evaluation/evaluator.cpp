#include "engine/evaluation/evaluator.h"

#include "engine/contexts/text_scorer.h"
#include "store/parallel.h"

namespace catena {
namespace {

// The categories kept before and after each target. A category has at least one byte, so this is
// also all the text that scoring and completing look back on.
constexpr size_t kBefore = std::max(TextScorer::kMemory, Completer::kMemory), kAfter = 128;
// Threads take this many episodes at a time.
constexpr size_t kSlice = 128;
// Adapting counts each target at once, while the learner would wait for the text after it.
constexpr LearningMode kWithoutCounts{.counts = false};

}  // namespace

Evaluator::Evaluator(const Model& model, const EvaluationOptions& options)
    : model_(model),
      segmenter_(model, [this](std::span<const Token> tokens, std::string_view text) {
        stream_.window.insert(stream_.window.end(), tokens.begin(), tokens.end());
        stream_.view.text += text;
        play(kAfter);
      }) {
  for (uint32_t i = 0; i < std::max(options.threads, 1U); ++i)
    scorers_.emplace_back(model, options);
}

void Evaluator::adapt(MutableModel& model) {
  adapting_ = &model;
  learner_.emplace(model);
  learner_->end_document();  // one that training left unfinished
}

void Evaluator::text(std::string_view piece) {
  // While adapting, new categories should be used soon after they are made.
  const size_t step = adapting_ != nullptr ? 256 : 1 << 18;
  for (size_t at = 0; at < piece.size(); at += step) segmenter_.text(piece.substr(at, step));
}

void Evaluator::end_document() {
  segmenter_.end_document();
  play(0);
  if (learner_) learner_->end_document(kWithoutCounts);
  dropped_ += stream_.window.size();
  stream_ = {};
  total_ += tally_;
  if (on_document) on_document(document_, tally_);
  tally_ = {};
}

// Plays every episode but the last `waiting`.
void Evaluator::play(size_t waiting) {
  std::vector<Token>& window = stream_.window;
  if (window.size() <= stream_.played + waiting) return;
  const size_t first = stream_.played, last = window.size() - waiting;
  const size_t slice = adapting_ != nullptr ? 1 : kSlice;
  std::vector<size_t> offsets;
  for (size_t at = first; at < last; stream_.view.cursor += window[at++].bytes)
    if ((at - first) % slice == 0) offsets.push_back(stream_.view.cursor);

  std::vector<Tally> tallies(offsets.size());
  const size_t threads = adapting_ != nullptr || on_episode ? 1 : scorers_.size();
  in_parallel(offsets.size(), threads, [&](size_t i, size_t thread) {
    if (on_slice && thread == 0) on_slice();
    const size_t at = first + i * slice;
    tallies[i] = adapting_ != nullptr
                     ? play_and_learn(at, offsets[i])
                     : play_slice(scorers_[thread], at, std::min(at + slice, last), offsets[i]);
  });
  for (const Tally& tally : tallies) tally_ += tally;

  stream_.played = std::min(last, kBefore);
  dropped_ += last - stream_.played;
  window.erase(window.begin(), window.begin() + (last - stream_.played));
  size_t bytes = 0;
  for (size_t at = 0; at < stream_.played; ++at) bytes += window[at].bytes;
  stream_.view.keep_behind(bytes);
}

// `offset` is where the token `at` starts in the view's text.
Episode Evaluator::episode_at(size_t at, size_t offset) const {
  const std::span<const Token> window = stream_.window;
  const std::string_view text = stream_.view.text;
  const Token target = window[at];
  return {dropped_ + at,
          {text.substr(0, offset), text.substr(offset + target.bytes), window.first(at),
           window.subspan(at + 1)},
          target,
          text.substr(offset, target.bytes)};
}

Tally Evaluator::play_slice(EpisodeScorer& scorer, size_t first, size_t last, size_t offset) {
  const std::string_view text = stream_.view.text;
  const size_t start = offset;
  Tally tally;
  for (size_t at = first; at < last; offset += stream_.window[at++].bytes) {
    const Episode episode = episode_at(at, offset);
    const std::span<const Candidate> candidates = scorer.score(episode, tally);
    if (on_episode) on_episode(episode.gap, episode.text, candidates);
  }
  if (model_.settings().order == 0) return tally;

  tally.bytes = offset - start;
  if (adapting_ != nullptr) return tally;
  tally.bits =
      TextScorer(model_.records(), text.substr(0, start)).read(text.substr(start, tally.bytes));
  return tally;
}

Tally Evaluator::play_and_learn(size_t at, size_t offset) {
  // Learning may have recycled or renumbered categories since the window was segmented.
  std::vector<Token>& window = stream_.window;
  const std::string_view text = stream_.view.text;
  const Settings& settings = model_.settings();
  size_t token = at, start = offset;
  while (token > 0 && at - token < settings.left) start -= window[--token].bytes;
  for (; token < std::min(at + settings.right + 1, window.size()); start += window[token++].bytes)
    window[token].category = model_.vocabulary().find(text.substr(start, window[token].bytes));

  Tally tally = play_slice(scorers_[0], at, at + 1, offset);
  const std::string_view target = text.substr(offset, window[at].bytes);
  if (settings.order > 0) {
    Records& records = adapting_->records();
    std::array<float, kMaxCategoryBytes> bits;
    TextScorer(records, text.substr(0, offset))
        .read_and_fit(target, bits, *records.smoothing, *records.line_ends);
    for (size_t i = 0; i < target.size(); ++i) tally.bits += bits[i];
    records.counts.count(text.substr(0, offset + target.size()), offset);
  }
  learner_->read(target, kWithoutCounts);
  return tally;
}

}  // namespace catena
