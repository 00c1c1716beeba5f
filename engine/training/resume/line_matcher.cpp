#include "engine/training/resume/line_matcher.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace catena {
namespace {

// Matches of fewer bytes are chance.
constexpr uint64_t kLeastMatch = 64;
// So may these be, unless the two texts begin or end with them.
constexpr uint64_t kLeastPart = 256;
// An edit is measured in lines, old and new together. A match scores 1 for each of its lines, and
// pays for each edit its size and 2 more, so that one between unrelated texts soon runs out.
constexpr int64_t kEditCost = 2;
constexpr int64_t kSmallEdit = 2;
constexpr int64_t kLargestDrop = 32;  // of the score, from its best
// A match goes on from an earlier one if it begins within so many old lines after it.
constexpr int64_t kLargestGap = 4096;
constexpr int kSeenBits = 16;

// Several matches may be open at once, since the lines of each earlier edit are a text of their
// own.
template <class Item>
void remember(std::vector<Item>& recent, const Item& item) {
  if (recent.size() == 16) recent.erase(recent.begin());
  recent.push_back(item);
}

}  // namespace

LineMatcher::LineMatcher(const LineHashes& old, uint64_t long_match)
    : old_(old), long_match_(long_match) {}

void LineMatcher::match(std::span<Line> lines, size_t first, bool ends_file) {
  old_size_ = old_.indexed_size();
  if (old_size_ == 0) return;
  lines_ = lines;
  if (first == 0) {
    ++file_;
    recent_ends_.clear();
    open_end_ = 0;
  }
  mark_repeats(first);

  const auto take = [&](const Match& match) {
    for (const size_t line : match.lines) lines[line].known = true;
    if (old_at(match.old_end) == LineHashes::kEnd) return;
    remember(recent_ends_, match.old_end);
    if (match.end == std::ssize(lines)) open_end_ = match.old_end;
  };
  if (open_end_ > 0) take(match_at(first, std::exchange(open_end_, 0)));

  // Near the start or a known line every trigram is looked up, to find even the shortest texts.
  size_t dense_until = first == 0 ? LineHashes::kDenseLines : 0;
  std::vector<Match> parts;  // too short, unless a later match goes on from them
  for (size_t at = 2; at < lines.size(); ++at) {
    if (lines[at].known) dense_until = at + LineHashes::kDenseLines;
    if (at < first || lines[at].known || lines[at].repeats) continue;
    const uint64_t trigram = trigram_at(at);
    if (at >= dense_until && !LineHashes::is_sampled(trigram)) continue;
    const uint64_t old = old_.find(trigram);
    if (old == 0) continue;
    const Match match = match_at(at, old);
    const bool is_part = match.distinct >= kLeastPart;
    const auto leads_here = [&](const Match& part) {
      return is_part && part.end <= match.end && goes_on(match, part.old_end);
    };
    uint64_t distinct = match.distinct;
    for (const Match& part : parts | std::views::filter(leads_here)) distinct += part.distinct;

    if (distinct >= long_match_ || counts_though_short(match, first == 0 && ends_file)) {
      std::ranges::for_each(parts | std::views::filter(leads_here), take);
      std::erase_if(parts, leads_here);
      take(match);
      dense_until = at + LineHashes::kDenseLines;
    } else {
      at = match.end - 1;
      if (is_part) remember(parts, match);
    }
  }
}

uint64_t LineMatcher::trigram_at(size_t last) const {
  return LineHashes::trigram(lines_[last - 2].hash, lines_[last - 1].hash, lines_[last].hash);
}

LineHashes::Hash LineMatcher::old_at(int64_t place) const {
  return place >= 0 && place < old_size_ ? old_[place] : LineHashes::kEnd;
}

void LineMatcher::mark_repeats(size_t first) {
  seen_.resize(size_t{1} << kSeenBits);
  for (size_t at = std::max<size_t>(first, 2); at < lines_.size(); ++at) {
    const uint64_t trigram = trigram_at(at);
    uint64_t& slot = seen_[trigram >> (64 - kSeenBits)];
    lines_[at].repeats = slot == trigram + file_;
    slot = trigram + file_;
  }
}

LineMatcher::Match LineMatcher::match_at(int64_t at, int64_t old) const {
  Match match{{}, at - 1, at, old};
  int64_t score = kSmallEdit + kEditCost;
  --old;
  extend(match.lines, score, match.begin, old, -1);
  ++match.begin;
  extend(match.lines, score, match.end, match.old_end, 1);
  for (const size_t line : match.lines) {
    match.bytes += lines_[line].bytes;
    if (!lines_[line].repeats) match.distinct += lines_[line].bytes;
  }
  return match;
}

// Goes as far as the score is best, or else to the end of either text, and leaves `at` and `old`
// just past the last lines taken. Backwards it takes only a few lines that are known already.
void LineMatcher::extend(std::vector<size_t>& taken, int64_t& score, int64_t& at, int64_t& old,
                         int step) const {
  std::tuple best(score, taken.size(), at, old);
  for (int known = 0; known < 16; at += step, old += step) {
    if (at < 0 || at == std::ssize(lines_) || old_at(old) == LineHashes::kEnd) return;
    const int64_t spare = score - std::max<int64_t>(std::get<0>(best) - kLargestDrop, 0);
    const int64_t before = at + old;
    if (!step_over_edit(at, old, step, std::max<int64_t>(spare - kEditCost, 0))) break;
    const int64_t edit = std::abs(at + old - before);
    score += 1 - (edit > 0 ? edit + kEditCost : 0);
    taken.push_back(at);
    if (step < 0 && lines_[at].known) ++known;
    if (score >= std::get<0>(best)) best = {score, taken.size(), at + step, old + step};
  }
  size_t size = 0;
  std::tie(score, size, at, old) = best;
  taken.resize(size);
}

// Moves to the nearest lines that agree, if there are any within `reach` and the same old text.
// After more than a small edit, the next lines must agree too.
bool LineMatcher::step_over_edit(int64_t& at, int64_t& old, int step, int64_t reach) const {
  const auto agree = [&](int64_t line, int64_t place) {
    return line >= 0 && line < std::ssize(lines_) && lines_[line].hash == old_at(place);
  };
  int64_t old_left = 0;  // lines before the old text's end, as far as we have looked
  for (int64_t edit = 0; edit <= reach; ++edit) {
    if (old_left == edit && old_at(old + step * edit) != LineHashes::kEnd) ++old_left;
    for (int64_t removed = 0; removed < old_left; ++removed) {
      const int64_t line = at + step * (edit - removed), place = old + step * removed;
      if (!agree(line, place) || (edit > kSmallEdit && !agree(line + step, place + step))) continue;
      at = line;
      old = place;
      return true;
    }
  }
  return false;
}

bool LineMatcher::goes_on(const Match& match, int64_t old_end) {
  return match.old_end > old_end && match.old_end - std::ssize(match.lines) - old_end < kLargestGap;
}

bool LineMatcher::counts_though_short(const Match& match, bool is_whole_file) const {
  const uint64_t bytes = match.bytes;
  if (match.distinct < kLeastMatch || 8 * match.distinct < bytes) return false;
  const auto leads_here = [&](int64_t old_end) { return goes_on(match, old_end); };
  if (match.distinct >= kLeastPart && std::ranges::any_of(recent_ends_, leads_here)) return true;
  if (is_whole_file && match.begin <= 1 && match.lines.size() + match.begin == lines_.size())
    return true;
  if (old_at(match.old_end) != LineHashes::kEnd) return false;

  // All from the last known line before the match to its end.
  uint64_t span = 0;
  for (int64_t at = match.end - 1; at >= match.begin; --at) span += lines_[at].bytes;
  for (int64_t at = match.begin;
       at > 0 && !lines_[at].known && !lines_[at - 1].known && span < 2 * bytes;)
    span += lines_[--at].bytes;
  return 8 * (span - bytes) <= bytes;
}

}  // namespace catena
