#include "engine/concepts/pattern_search.h"

#include <algorithm>
#include <tuple>

namespace catena {

void PatternSearch::start(LogTokens tokens) {
  ours_.assign(tokens);
  table_.find_related(tokens, near_);
  signature_ = signature_of(tokens);
  std::erase_if(near_, [&](PatternRef ref) {
    const uint64_t theirs = table_[ref].signature;
    const int missing = std::popcount(theirs & ~signature_);
    return missing > 6 || missing > std::popcount(theirs & signature_) + 1;
  });
  std::ranges::sort(near_, {}, [&](PatternRef ref) { return table_[ref].id; });
}

const Alignment& PatternSearch::compare(PatternRef ref) {
  decode_template(table_.encoded_template(ref), decoded_);
  theirs_.assign(decoded_);
  alignment_.compare(ours_, theirs_);
  return alignment_;
}

PatternRef PatternSearch::closest() {
  PatternRef best = kNoPattern;
  std::pair<int, size_t> best_rank;
  // Most lines fit a pattern as it is, and such a pattern has no word that the line lacks.
  for (const bool lacks_words : {false, true}) {
    for (const PatternRef ref : near_) {
      if (((table_[ref].signature & ~signature_) != 0) != lacks_words) continue;
      if (!compare(ref).is_same_kind()) continue;
      const auto changes = std::ranges::count_if(alignment_.differences(), [](const Difference& d) {
        return d.excuse != Difference::Excuse::kLearnedSlot;
      });
      const std::pair<int, size_t> rank(-changes, alignment_.shared_words());
      if (best != kNoPattern && rank <= best_rank) continue;
      best = ref;
      best_rank = rank;
    }
    if (best != kNoPattern && best_rank.first == 0) break;
  }
  return best;
}

}  // namespace catena
