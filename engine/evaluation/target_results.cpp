#include "engine/evaluation/target_results.h"

#include <algorithm>
#include <cmath>

namespace catena {
namespace {

constexpr size_t kExampleBytes = 28;

// The low end of Wilson's 95% interval for a share.
double share_at_least(double count, double trials) {
  constexpr double z = 1.96;
  const double spread = z * std::sqrt(count * (trials - count) / trials + z * z / 4);
  return (count + z * z / 2 - spread) / (trials + z * z);
}

// The context shown in an example. Neither function cuts inside a character.
std::string_view start_of(std::string_view text) {
  size_t size = std::min(text.size(), kExampleBytes);
  while (size > 0 && size < text.size() && U8_IS_TRAIL(text[size])) --size;
  return text.substr(0, size);
}

std::string_view end_of(std::string_view text) {
  text.remove_prefix(text.size() - std::min(text.size(), kExampleBytes));
  while (!text.empty() && U8_IS_TRAIL(text.front())) text.remove_prefix(1);
  return text;
}

}  // namespace

void TargetResults::add(const Model& model, const Gap& gap, std::string_view target,
                        std::span<const Candidate> candidates) {
  const CategoryId category = model.vocabulary().find(target);
  if (category == kNoCategory) return;
  TargetResult& result = results_[std::string(target)];
  result.text = target;
  result.length = model.vocabulary()[category].characters;
  const std::string_view predicted = candidates.empty() ? "" : candidates[0].text;
  ++result.episodes;
  result.correct += predicted == target ? 1 : 0;
  TargetResult::Example& example = predicted == target ? result.hit : result.miss;
  example.left = end_of(gap.left);
  example.right = start_of(gap.right);
  example.predicted = predicted;
}

std::vector<TargetResult> TargetResults::ranked_by(size_t count, bool hits) const {
  std::vector<std::pair<double, std::string>> ranked;
  for (const auto& [text, result] : results_) {
    const uint64_t cases = hits ? result.correct : result.episodes - result.correct;
    if (cases > 0)
      ranked.emplace_back(-share_at_least(cases, result.episodes) * result.length, text);
  }
  count = std::min(count, ranked.size());
  std::partial_sort(ranked.begin(), ranked.begin() + count, ranked.end());
  std::vector<TargetResult> first(count);
  for (size_t i = 0; i < count; ++i) first[i] = results_.at(ranked[i].second);
  return first;
}

std::vector<uint64_t> TargetResults::episodes_by_length() const {
  std::vector<uint64_t> episodes;
  for (const auto& [text, result] : results_) {
    episodes.resize(std::max<size_t>(episodes.size(), result.length + 1));
    episodes[result.length] += result.episodes;
  }
  return episodes;
}

}  // namespace catena
