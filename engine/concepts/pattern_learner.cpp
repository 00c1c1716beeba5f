#include "engine/concepts/pattern_learner.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/concepts/siblings.h"
#include "engine/text/utf8.h"

namespace catena {
namespace {

std::string_view shortened(std::string_view example) {
  if (example.size() <= kMaxExampleBytes) return example;
  size_t size = kMaxExampleBytes;
  while (size > kMaxExampleBytes - U8_MAX_LENGTH && U8_IS_TRAIL(example[size])) --size;
  return example.substr(0, size);
}

void add_to(PatternCounts& counts, const PatternCounts& more) {
  if (counts.source == 0) counts.source = more.source;
  counts.lines += more.lines;
  counts.windows += more.windows;
  counts.last_seen = std::max(counts.last_seen, more.last_seen);
}

}  // namespace

PatternRef PatternLearner::learn(const LogLine& line) {
  if (std::exchange(cached_at_, table_.changes()) != table_.changes()) cache_.clear();
  const PatternRef* cached = cache_.find(line.form());
  const PatternRef ref = cached != nullptr ? *cached : place(line.tokens(), line.text());
  if (cached == nullptr) cache_.insert(line.form()) = ref;

  PatternTotals& totals = table_.totals();
  PatternCounts& counts = table_.counts(ref);
  const uint64_t now = ++totals.lines;
  if (totals.source == 0) totals.source = counts.source != 0 ? counts.source : table_[ref].id;
  const bool is_new_window = counts.lines == 0 || counts.last_seen / PatternCounts::kWindowLines !=
                                                      now / PatternCounts::kWindowLines;
  add_to(counts, {1, is_new_window, now, totals.source});
  return counts.lines > 1 && std::has_single_bit(counts.lines) ? review(ref) : ref;
}

PatternRef PatternLearner::learn(LogTokens tokens, std::string_view example,
                                 const PatternCounts& counts) {
  const PatternRef ref = place(tokens, example);
  add_to(table_.counts(ref), counts);
  return ref;
}

// Finds, widens or makes the pattern for a line.
PatternRef PatternLearner::place(LogTokens tokens, std::string_view example) {
  search_.start(tokens);
  PatternRef ref = search_.closest();
  if (ref != kNoPattern) return widen(ref) ? absorb_neighbours(ref) : ref;

  const std::vector<PatternRef> siblings = find_siblings(search_, guide_);
  if (siblings.empty()) return table_.add(tokens, shortened(example), {});
  ref = siblings[0];
  widen(ref);
  for (size_t i = 1; i < siblings.size(); ++i) ref = merge(ref, siblings[i]);
  return absorb_neighbours(ref);
}

// What was learned since a pattern was made may show that one of its words is a value.
PatternRef PatternLearner::review(PatternRef ref) {
  std::vector<LogToken> tokens;
  decode_template(table_.encoded_template(ref), tokens);
  search_.start(tokens);
  const std::vector<PatternRef> siblings = find_siblings(search_, guide_);
  if (siblings.empty()) return ref;
  for (const PatternRef sibling : siblings) ref = merge(ref, sibling);
  return absorb_neighbours(ref);
}

// Makes the pattern fit what is being searched for. Returns false if it did so already.
bool PatternLearner::widen(PatternRef ref) {
  const std::vector<LogToken> common = search_.compare(ref).common_template();
  if (encode_template(common) == table_.encoded_template(ref)) return false;
  table_.rewrite(ref, common, table_.example(ref));
  return true;
}

// The pattern with more lines keeps its id, so that the fewest lines change theirs.
PatternRef PatternLearner::merge(PatternRef a, PatternRef b) {
  if (std::pair(table_[a].counts.lines, table_[b].id) <
      std::pair(table_[b].counts.lines, table_[a].id))
    std::swap(a, b);
  const std::string gone(table_.encoded_template(b));
  std::vector<LogToken> tokens;
  decode_template(gone, tokens);
  search_.start(tokens);
  widen(a);
  add_to(table_.counts(a), table_[b].counts);
  if (on_merge) on_merge(table_[b].id, table_[a].id);
  table_.remove(b);
  return a;
}

// A pattern that has become wider may now be of one kind with others.
PatternRef PatternLearner::absorb_neighbours(PatternRef ref) {
  for (std::vector<LogToken> tokens;;) {
    decode_template(table_.encoded_template(ref), tokens);
    search_.start(tokens);
    const auto same = std::ranges::find_if(search_.near(), [&](PatternRef other) {
      return other != ref && search_.compare(other).is_same_kind();
    });
    if (same == search_.near().end()) return ref;
    ref = merge(ref, *same);
  }
}

}  // namespace catena
