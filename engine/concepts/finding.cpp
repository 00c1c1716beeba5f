#include "engine/concepts/finding.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "engine/concepts/log_event.h"
#include "engine/concepts/log_line.h"
#include "engine/concepts/pattern_search.h"

namespace catena {
namespace {

// A rate has changed if it is this many times higher or lower,
constexpr double kFactor = 5;
// and differs by this many lines; by more if the kind comes in bursts.
constexpr double kLeastLines = 12;

// The words of `tokens` that the most similar pattern lacks. All of them, if none is similar.
std::set<uint32_t> telling_words(LogTokens tokens, const PatternTable& known) {
  PatternSearch search(known);
  search.start(tokens);
  std::set<uint32_t> words;
  const auto note = [&](LogTokens some) {
    for (const LogToken& token : some)
      if (token.is_word()) words.insert(token.hash);
  };
  const MessageSpan message = find_message(tokens);
  note(tokens.subspan(message.begin, message.end - message.begin));
  double best = std::max(words.size() / 2.0, 1.0) - 0.01;
  for (const PatternRef ref : search.near()) {
    const Alignment& alignment = search.compare(ref);
    if (alignment.support() <= best) continue;
    best = alignment.support();
    words.clear();
    for (const Difference& difference : alignment.differences())
      if (difference.excuse == Difference::Excuse::kNone || difference.ours.has_alarm())
        note(difference.ours.tokens);
  }
  return words;
}

// The patterns that came from one log, which are expected to keep their proportions.
struct Source {
  void add(double learned, double seen) {
    weight += std::sqrt(learned);
    all_learned += learned;
    all_seen += seen;
    if (seen == 0) return;
    seen_weight += std::sqrt(learned);
    ratios.emplace_back(seen / learned, std::sqrt(std::min(learned, seen)));
  }

  // How many lines the input has for each that was learned. Unlike a mean, the median is not moved
  // by a flood of one message.
  double scale() {
    std::ranges::sort(ratios);
    double half = 0;
    for (const auto& [ratio, share] : ratios) half += share / 2;
    for (const auto& [ratio, share] : ratios) {
      half -= share;
      if (half <= 0) return ratio;
    }
    return 0;
  }

  // If not, the input is some other service's log.
  bool is_present() const { return 3 * seen_weight >= weight; }

  std::vector<std::pair<double, double>> ratios;
  double weight = 0, seen_weight = 0, all_learned = 0, all_seen = 0;
};

}  // namespace

std::string_view name_of(Finding::Change change) {
  return std::array{"new", "more", "fewer"}[static_cast<size_t>(change)];
}

void describe_new(Finding& finding, LogTokens tokens, const PatternTable& known) {
  finding.template_text = template_text(tokens);
  std::set<uint32_t> words = telling_words(tokens, known);
  double surprise = words.size() / 2.0;
  int alarm = 0;
  std::vector<PatternRef> related;
  const MessageSpan message = find_message(tokens);
  for (const auto [at, token] : std::views::enumerate(tokens)) {
    if (!token.is_word()) continue;
    alarm = std::max(alarm, alarm_level(token.text));
    if (!message.holds(at) && !is_alarming(token.text)) continue;
    known.find_related({&token, 1}, related);
    if (!related.empty()) continue;
    words.insert(token.hash);
    ++surprise;
  }
  finding.novelty = 1 + std::log2(1 + std::min(surprise, 15.0)) + 2.5 * alarm +
                    (finding.trace.empty() ? 0 : 1) + std::log10(finding.count) / 2;

  LogLine example;
  example.assign(finding.example);
  finding.spans.clear();
  bool follows_marked = false;
  const MessageSpan marked = find_message(example.tokens());
  for (const auto [at, token] : std::views::enumerate(example.tokens())) {
    const bool is_marked = token.is_word() && words.contains(token.hash) &&
                           (marked.holds(at) || is_alarming(token.text));
    const size_t begin = token.text.data() - finding.example.data();
    if (is_marked && !follows_marked) finding.spans.push_back({begin, begin, 0});
    if (is_marked) finding.spans.back().end = begin + token.text.size();
    follows_marked = is_marked;
  }
}

std::vector<Finding> changed_frequencies(const PatternTable& known, std::span<const Finding> seen) {
  const auto count_of = [&](PatternRef ref) -> double {
    return static_cast<size_t>(ref) < seen.size() ? seen[static_cast<size_t>(ref)].count : 0;
  };
  std::vector<PatternRef> refs = known.all();
  std::erase_if(refs, [&](PatternRef ref) {
    return known[ref].counts.lines == 0 || looks_like_continuation(known.example(ref));
  });
  Source whole;
  std::map<uint64_t, Source> sources;
  for (const PatternRef ref : refs) {
    whole.add(known[ref].counts.lines, count_of(ref));
    sources[known[ref].counts.source].add(known[ref].counts.lines, count_of(ref));
  }
  std::map<uint64_t, double> scales;
  const double overall_scale = whole.scale();
  for (auto& [id, source] : sources)
    scales[id] = source.ratios.size() >= 2 ? source.scale() : overall_scale;

  std::vector<Finding> findings;
  for (const PatternRef ref : refs) {
    const PatternCounts& learned = known[ref].counts;
    const Source& source = sources[learned.source];
    const double count = count_of(ref), scale = scales[learned.source];
    // In a short input, the rare kinds that happen to occur lift the median.
    const double low = learned.lines * std::min(scale, source.all_seen / source.all_learned);
    const double high = (learned.lines + 1) * scale;
    const double burst =
        static_cast<double>(learned.lines) / std::max<uint64_t>(learned.windows, 1);
    const bool more = count >= kFactor * high && count - high >= kLeastLines * std::sqrt(burst);
    const bool fewer = source.is_present() && kFactor * count <= low &&
                       low - count >= kLeastLines * std::sqrt(burst);
    if (!more && !fewer) continue;

    Finding& finding =
        findings.emplace_back(count > 0 ? seen[static_cast<size_t>(ref)] : Finding());
    finding.change = more ? Finding::Change::kMore : Finding::Change::kFewer;
    finding.pattern = known[ref].id;
    finding.template_text = known.template_text(ref);
    finding.expected = learned.lines * scale;
    if (count == 0) finding.example = known.example(ref);
    const double evidence = std::abs(std::sqrt(count) - std::sqrt(finding.expected));
    finding.novelty = evidence / (evidence + 10);
  }
  return findings;
}

}  // namespace catena
