#include "engine/prediction/gap_filler.h"

#include "engine/prediction/segmenter.h"

namespace catena {

std::span<const Candidate> GapFiller::fill(const Gap& gap, size_t count) {
  const Settings& settings = model_.settings();
  const auto activate = [&](const Token& token, int position) {
    active_.push_back(model_.graph().groups(token.category) + settings.group_at(position));
  };
  active_.clear();
  for (size_t i = 1; i <= std::min<size_t>(settings.left, gap.before.size()); ++i)
    activate(gap.before[gap.before.size() - i], -static_cast<int>(i));
  for (size_t i = 1; i <= std::min<size_t>(settings.right, gap.after.size()); ++i)
    activate(gap.after[i - 1], static_cast<int>(i));

  candidates_.clear();
  for (const Recall::Scored& scored : recall_.best(active_, count))
    candidates_.push_back({scored.category, scored.score()});
  return candidates_;
}

std::span<const Candidate> GapFiller::fill(std::string_view left, std::string_view right,
                                           size_t count) {
  const std::vector<Token> before = segment(model_, left), after = segment(model_, right);
  return fill({left, right, before, after}, count);
}

}  // namespace catena
