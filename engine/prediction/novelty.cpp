#include "engine/prediction/novelty.h"

#include <cmath>

#include "engine/contexts/text_scorer.h"

namespace catena {
namespace {

// Times, counts and identifiers are new on every line, so fields with digits hardly count.
constexpr double kNumberWeight = 0.03;
// A field of wording is surprising at about one chance in a million.
constexpr double kSurprisingBits = 20;

bool ends_field(char byte) {
  return byte == ' ' || byte == '\t' || byte == ',' || byte == ';' || byte == '"' || byte == '|';
}

}  // namespace

LineScore score_line(const Model& model, std::string_view line) {
  LineScore score;
  if (line.empty()) return score;
  std::vector<float> costs(line.size());
  TextScorer(model.records(), "").read(line, costs);
  double all_bits = 0, weighted_bits = 0, weighted_bytes = 0;
  for (size_t begin = 0, end = 0; begin < line.size(); begin = end) {
    // A field, or one byte between fields.
    const bool between = ends_field(line[begin]);
    bool has_digit = false;
    double bits = 0;
    do {
      has_digit |= line[end] >= '0' && line[end] <= '9';
      bits += costs[end];
    } while (++end < line.size() && !between && !ends_field(line[end]));

    const double weight = has_digit || between ? kNumberWeight : 1;
    all_bits += bits;
    weighted_bits += weight * bits;
    weighted_bytes += weight * (end - begin);
    if (weight < 1 || bits < kSurprisingBits) continue;
    if (score.spans.empty() || score.spans.back().end + 1 < begin)
      score.spans.push_back({begin, end, 0});
    score.spans.back().end = end;
    score.spans.back().bits += bits;
  }
  score.bits_per_byte = all_bits / line.size();
  score.novelty = weighted_bits / weighted_bytes;
  return score;
}

}  // namespace catena
