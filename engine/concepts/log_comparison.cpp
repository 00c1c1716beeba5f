#include "engine/concepts/log_comparison.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace catena {
namespace {

// Returns true for a kind's first event.
bool count_event(Finding& finding, const LogEvent& event, const LogEvent::Line& start) {
  finding.last_line = event.last_number;
  if (finding.last_file != event.file) finding.last_file = event.file;
  if (finding.count++ > 0) return false;
  finding.file = event.file;
  finding.first_line = start.number;
  finding.example = start.text;
  return true;
}

bool has_alarm(const LogLine& line) {
  return std::ranges::any_of(line.tokens(), is_alarming, &LogToken::text);
}

}  // namespace

LogComparison::LogComparison(const PatternTable& known, size_t most_kinds)
    : learner_(new_patterns_.table()), most_kinds_(most_kinds) {
  learner_.on_merge = [this](uint64_t gone, uint64_t kept) { merge(gone, kept); };
  compare_with(known);
}

void LogComparison::compare_with(const PatternTable& known) {
  matcher_.emplace(known);
  learner_.set_guide(&known);
  seen_.clear();
}

void LogComparison::add(LogEvent& event, std::string_view line, uint64_t number) {
  if (event.extend(line, number) || indent_of(line) == line.size()) return;
  judge(event);
  event.start(line, number);
}

void LogComparison::judge(LogEvent& event) {
  if (!event.is_open() || event.was_new) return;
  line_.assign(event.first.text);
  const PatternRef ref = matcher_->match(line_).pattern;
  const bool says_nothing = begins_traceback(event.first.text);
  if (ref == kNoPattern && !says_nothing) {
    event.was_new = true;
    return note_new(event, event.first);
  }
  if (!says_nothing && !std::exchange(event.was_counted, true)) {
    const auto index = static_cast<size_t>(ref);
    if (index >= seen_.size()) seen_.resize(index + 1);
    count_event(seen_[index], event, event.first);
  }
  if (event.rest.empty()) return;

  // A trace may follow a line that has nothing to do with it.
  const bool announces_trace = has_alarm(line_) || indent_of(event.rest[0].text) > 0;
  const LogEvent::Line* news = first_news_in(event);
  if (news == nullptr) return;
  event.was_new = true;
  note_new(event, !event.is_trace ? *news : announces_trace ? event.first : event.rest[0]);
}

// Finds what is new in the lines that continue a known one, and leaves it in line_. In a trace
// that is the exception, since frames change with every release.
const LogEvent::Line* LogComparison::first_news_in(const LogEvent& event) {
  const LogEvent::Line* news = nullptr;
  for (const LogEvent::Line& line : event.rest) {
    if (event.is_trace && (indent_of(line.text) > 0 || begins_traceback(line.text))) continue;
    line_.assign(line.text);
    if (matcher_->match(line_).pattern != kNoPattern) continue;
    if (!event.is_trace || has_alarm(line_)) return &line;
    news = &line;
  }
  if (news != nullptr) line_.assign(news->text);
  return news;
}

// The kind is that of line_.
void LogComparison::note_new(const LogEvent& event, const LogEvent::Line& start) {
  PatternTable& table = new_patterns_.table();
  NewKind& kind = new_kinds_[table[learner_.learn(line_)].id];
  Finding& finding = kind.finding;
  if (!count_event(finding, event, start)) {
    has_multiplied_ |= kind.has_multiplied();
    return;
  }
  has_news_ = true;
  for (const LogEvent::Line& line : event.rest)
    if (&start == &event.first || &line > &start) finding.trace.push_back(line.text);

  if (table.size() <= most_kinds_) return;
  table.remove_stalest([&] { return table.size() <= most_kinds_ / 4 * 3; });
  table.pack();
  std::map<uint64_t, NewKind> kept;
  for (const PatternRef ref : table.all()) kept.insert(new_kinds_.extract(table[ref].id));
  new_kinds_ = std::move(kept);
}

void LogComparison::merge(uint64_t gone, uint64_t kept) {
  NewKind other = std::move(new_kinds_[gone]);
  new_kinds_.erase(gone);
  NewKind& kind = new_kinds_[kept];
  if (gone < kept) std::swap(kind, other);  // the older has the first line
  kind.first_count += other.first_count;
  kind.given_count += other.given_count;
  kind.finding.count += other.finding.count;
  // Only a new line makes patterns merge, and it is about to become the last.
}

template <class Wanted>
std::vector<Finding> LogComparison::describe(Wanted wanted) const {
  std::vector<Finding> findings;
  std::vector<LogToken> tokens;
  const PatternTable& table = new_patterns_.table();
  for (const PatternRef ref : table.all()) {
    const NewKind& kind = new_kinds_.at(table[ref].id);
    if (!wanted(kind)) continue;
    decode_template(table.encoded_template(ref), tokens);
    describe_new(findings.emplace_back(kind.finding), tokens, matcher_->table());
  }
  return findings;
}

std::vector<Finding> LogComparison::findings() const {
  std::vector<Finding> findings = describe([](const NewKind&) { return true; });
  findings.append_range(changed_frequencies(matcher_->table(), seen_) | std::views::as_rvalue);
  std::ranges::stable_sort(findings, std::greater(), &Finding::novelty);
  return findings;
}

std::vector<Finding> LogComparison::take_new() {
  if (!std::exchange(has_news_, false)) return {};
  const auto is_due = [](const NewKind& kind) { return kind.given_count == 0; };
  std::vector<Finding> findings = describe(is_due);
  for (auto& [id, kind] : new_kinds_)
    if (is_due(kind)) kind.first_count = kind.given_count = kind.finding.count;
  return findings;
}

std::vector<Finding> LogComparison::take_multiplied() {
  if (!std::exchange(has_multiplied_, false)) return {};
  const auto is_due = [](const NewKind& kind) { return kind.has_multiplied(); };
  std::vector<Finding> findings = describe(is_due);
  for (Finding& finding : findings) finding.change = Finding::Change::kMore;
  for (auto& [id, kind] : new_kinds_)
    if (is_due(kind)) kind.given_count = kind.finding.count;
  return findings;
}

std::vector<Finding> LogComparison::recurred() const {
  std::vector<Finding> findings = describe([](const NewKind& kind) {
    return kind.first_count > 0 && kind.finding.count > kind.first_count;
  });
  for (Finding& finding : findings) finding.change = Finding::Change::kMore;
  return findings;
}

}  // namespace catena
