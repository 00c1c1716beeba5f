#include "engine/concepts/pattern_matcher.h"

#include <algorithm>

namespace catena {
namespace {

// A message that was only ever logged at a harmless level is news when it comes as an error.
bool raises_level(const Difference& difference) {
  return difference.ours.has_alarm() && !difference.theirs.has_alarm() &&
         difference.theirs.room == 0;
}

}  // namespace

std::string_view LineMatch::value(const LogLine& line, size_t slot) const {
  const LogTokens tokens = line.tokens().subspan(slots[slot].first, slots[slot].second);
  if (tokens.empty()) return {};
  return {tokens.front().text.data(), tokens.back().text.data() + tokens.back().text.size()};
}

const LineMatch& PatternMatcher::match(const LogLine& line) {
  if (const LineMatch* cached = cache_.find(line.form())) return *cached;
  const LogTokens tokens = line.tokens();
  search_.start(tokens);
  LineMatch match;
  match.pattern = search_.closest();
  if (match.pattern != kNoPattern) {
    const Alignment& alignment = search_.compare(match.pattern);
    if (std::ranges::any_of(alignment.differences(), raises_level)) {
      match.pattern = kNoPattern;
    } else {
      std::vector<LogTokens> fillers;
      match.text = template_text(alignment.common_template(&fillers));
      for (const LogTokens filler : fillers)
        match.slots.emplace_back(filler.data() - tokens.data(), filler.size());
    }
  }
  if (match.pattern == kNoPattern) {
    match.text = template_text(tokens);
    for (size_t at = 0; at < tokens.size(); ++at)
      if (tokens[at].is_slot()) match.slots.emplace_back(at, 1);
  }
  return cache_.insert(line.form()) = std::move(match);
}

}  // namespace catena
