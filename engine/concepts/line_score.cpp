#include "engine/concepts/line_score.h"

#include <algorithm>
#include <numeric>

#include "engine/concepts/log_line.h"
#include "engine/text/ascii.h"

namespace catena {
namespace {

// Times, counts and identifiers are new on every line, so they hardly count.
constexpr double kValueWeight = 0.03;
// A word is surprising at about one chance in a million.
constexpr double kSurprisingBits = 20;
// A few odd words are judged apart from the rest of a long line, over at least this many bytes.
constexpr size_t kWindowBytes = 32;
// What is odd counts this much more for each level of alarm in the line's words.
constexpr double kAlarmWeight = 0.5;

// The words of a line, and those of its paths.
void find_wording(const LogLine& line, std::vector<std::string_view>& words) {
  for (const LogToken& token : line.tokens()) {
    if (token.is_word()) words.push_back(token.text);
    if (!token.is_slot() || ascii::is_digit(token.text[0]) || !token.text.contains('/')) continue;
    for (std::string_view rest = token.text; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find_first_of("/.-_?&=:%+ "));
      if (part.size() > 1 && std::ranges::none_of(part, ascii::is_digit) &&
          part.find_first_not_of("abcdefABCDEF") != part.npos)
        words.push_back(part);
      rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    }
  }
}

}  // namespace

LineScore weigh_line(std::string_view line, std::span<const float> bits) {
  LineScore score;
  if (line.empty()) return score;
  thread_local LogLine cut;
  thread_local std::vector<std::string_view> words;
  thread_local std::vector<Surprise> wording;
  words.clear();
  wording.clear();
  // A line that may have too many tokens is cut in parts, at spaces if it has any.
  for (std::string_view rest = line; !rest.empty();) {
    std::string_view part = rest.substr(0, kMaxLogTokens - 1);
    if (part.size() < rest.size()) part = part.substr(0, std::max<size_t>(part.rfind(' '), 1));
    cut.assign(part);
    find_wording(cut, words);
    rest.remove_prefix(part.size());
  }

  double word_bits = 0, window_bits = 0, oddest = 0;
  size_t word_bytes = 0, window_bytes = 0, window_begin = 0;
  int alarm = 0;
  for (const std::string_view word : words) {
    const size_t begin = word.data() - line.data(), end = begin + word.size();
    const double cost = std::accumulate(bits.begin() + begin, bits.begin() + end, 0.0);
    wording.push_back({begin, end, cost});
    word_bits += cost;
    word_bytes += word.size();
    window_bits += cost;
    window_bytes += word.size();
    for (;; ++window_begin) {
      const Surprise& first = wording[window_begin];
      if (window_bytes - (first.end - first.begin) < kWindowBytes) break;
      window_bytes -= first.end - first.begin;
      window_bits -= first.bits;
    }
    if (window_bytes >= kWindowBytes) oddest = std::max(oddest, window_bits / window_bytes);
    alarm = std::max(alarm, alarm_level(word));
  }

  // A letter of an unspaced script is a word here, so words that touch are taken together.
  for (size_t first = 0, next = 0; first < wording.size(); first = next) {
    Surprise run = wording[first];
    for (next = first + 1; next < wording.size() && wording[next].begin == run.end; ++next)
      run = {run.begin, wording[next].end, run.bits + wording[next].bits};
    if (run.bits < kSurprisingBits) continue;
    if (score.spans.empty() || score.spans.back().end + 1 < run.begin)
      score.spans.push_back({run.begin, run.end, 0});
    score.spans.back().end = run.end;
    score.spans.back().bits += run.bits;
  }

  const double all_bits = std::accumulate(bits.begin(), bits.end(), 0.0);
  const double mean = (word_bits + kValueWeight * (all_bits - word_bits)) /
                      (word_bytes + kValueWeight * (line.size() - word_bytes));
  score.bits_per_byte = all_bits / line.size();
  score.novelty = std::max(mean, oddest) * (1 + kAlarmWeight * alarm);
  return score;
}

}  // namespace catena
