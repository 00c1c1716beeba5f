#include "engine/evaluation/evaluator.h"

#include <algorithm>

namespace catena {
namespace {

// Each gap is shown at least this many categories, and so bytes, on either side.
constexpr size_t kContext = 64;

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

Evaluator::Evaluator(const Model& model, const EvaluationOptions& options)
    : model_(model),
      options_(options),
      filler_(model),
      segmenter_(model, [this](std::span<const Token> tokens, std::string_view text) {
        stream_.window.insert(stream_.window.end(), tokens.begin(), tokens.end());
        stream_.view.text += text;
        play(kContext);
      }) {}

void Evaluator::end_document() {
  segmenter_.end_document();
  play(0);
  stream_ = {};
  total_ += tally_;
  if (on_document) on_document(document_, tally_);
  tally_ = {};
}

// Plays every episode but the last `waiting`.
void Evaluator::play(size_t waiting) {
  TextView& view = stream_.view;
  const std::span<const Token> window = stream_.window;
  for (size_t& at = stream_.played; at + waiting < window.size();
       view.cursor += window[at++].bytes) {
    const std::string_view ahead = view.ahead();
    const size_t bytes = window[at].bytes;
    judge({view.behind(), ahead.substr(bytes), window.first(at), window.subspan(at + 1)},
          window[at], ahead.substr(0, bytes));
  }
  const size_t dropped = stream_.played - std::min(stream_.played, kContext);
  stream_.window.erase(stream_.window.begin(), stream_.window.begin() + dropped);
  stream_.played -= dropped;
  view.keep_behind(kContext);
}

void Evaluator::judge(const Gap& gap, Token target, std::string_view target_text) {
  const std::span<const Candidate> candidates = filler_.fill(gap, options_.top);
  ++tally_.episodes;
  tally_.characters += target.characters;
  tally_.training_frequency += model_.vocabulary()[target.category].frequency;
  if (on_episode) on_episode(gap, target_text, candidates);
  if (candidates.empty()) return;

  const auto place = std::ranges::find(candidates, target.category, &Candidate::category);
  if (place == candidates.begin()) {
    ++tally_.correct;
    tally_.matched += target.characters;
  }
  if (place != candidates.end()) {
    ++tally_.correct_in_top;
    tally_.matched_in_top += target.characters;
  }
  tally_.matched_in_part += shared_characters(
      target_text, model_.vocabulary().text(candidates[0].category), model_.settings().bytes);
}

}  // namespace catena
