#include "engine/prediction/gap_filler.h"

#include <cmath>

#include "engine/prediction/segmenter.h"

namespace catena {

namespace {

// Whether the gap stands where a word would: after a space or at the start, and before a sign.
bool is_word_gap(const Gap& gap) {
  if (!gap.left.empty() && gap.left.back() != ' ' && gap.left.back() != '\n') return false;
  return gap.right.empty() || letter_of(first_character(gap.right).code) == Letter::kNone;
}

}  // namespace

std::span<const Candidate> GapFiller::fill(const Gap& gap, size_t count) {
  activate(gap);
  candidates_.clear();
  if (model_.settings().order > 0) {
    rank(gap, count);
  } else {
    for (const Recall::Scored& scored : recall_.best(active_, count))
      candidates_.push_back(
          {scored.category, model_.vocabulary().text(scored.category), scored.score(), {}});
  }
  return candidates_;
}

void GapFiller::activate(const Gap& gap) {
  const Settings& settings = model_.settings();
  const auto add = [&](const Token& token, int position) -> EdgeGroup& {
    return active_.emplace_back(model_.graph().groups(token.category)[settings.group_at(position)]);
  };
  active_.clear();
  for (size_t i = 1; i <= std::min<size_t>(settings.left, gap.before.size()); ++i) {
    EdgeGroup& group = add(gap.before[gap.before.size() - i], -static_cast<int>(i));
    // The counts recall from the left better than edges do, and light edges only crowd them.
    if (settings.order > 0) group.size = std::min<uint32_t>(group.size, 4);
  }
  for (size_t i = 1; i <= std::min<size_t>(settings.right, gap.after.size()); ++i)
    add(gap.after[i - 1], static_cast<int>(i));
}

void GapFiller::rank(const Gap& gap, size_t count) {
  const Records& records = model_.records();
  words_.clear();
  if (is_word_gap(gap))
    for (const Completion& word : completer_.complete(
             gap.left, {.top = GapSearch::kMaxWords, .this_word = true, .favour_recent = false}))
      words_.emplace_back(word.text);
  fillers_.clear();
  search_.run(gap.left, gap.right, recall_.all(active_), words_, count, fillers_);

  double best = -HUGE_VAL, total = 0;
  for (const Filler& filler : fillers_) {
    const RankFeatures features = features_of(filler);
    candidates_.push_back(
        {filler.category, filler.text, rank_score(*records.rank_weights, features), features});
    best = std::max(best, candidates_.back().score);
  }
  for (Candidate& candidate : candidates_)
    total += candidate.score = std::exp(candidate.score - best);
  for (Candidate& candidate : candidates_) candidate.score /= total;
  const auto end = candidates_.begin() + std::min(count, candidates_.size());
  std::partial_sort(candidates_.begin(), end, candidates_.end(),
                    [](const Candidate& a, const Candidate& b) {
                      return a.score != b.score ? a.score > b.score : a.text < b.text;
                    });
  candidates_.erase(end, candidates_.end());
}

std::span<const Candidate> GapFiller::fill(std::string_view left, std::string_view right,
                                           size_t count) {
  const std::vector<Token> before = segment(model_, left),
                           after = segment(model_, right, model_.settings().right);
  return fill({left, right, before, after}, count);
}

}  // namespace catena
