#include "engine/inspection/surprise.h"

#include <cmath>

#include "engine/contexts/text_scorer.h"
#include "engine/prediction/gap_filler.h"
#include "engine/prediction/segmenter.h"

namespace catena {
namespace {

constexpr size_t kRanks = 10;

void add_bits(const Model& model, std::vector<Segment>& segments) {
  TextScorer scorer(model.records(), "");
  for (Segment& segment : segments) segment.bits = scorer.read(segment.text);
}

void add_ranks(const Model& model, std::span<const Token> tokens, std::vector<Segment>& segments) {
  GapFiller filler(model);
  for (size_t i = 0; i < tokens.size(); ++i) {
    // Summed scores go by the neighbours alone, and not by their text.
    const auto best = filler.fill({{}, {}, tokens.first(i), tokens.subspan(i + 1)}, kRanks);
    const auto found = std::ranges::find(best, tokens[i].category, &Candidate::category);
    if (found != best.end()) segments[i].rank = found - best.begin() + 1;
  }
}

}  // namespace

std::vector<Segment> segment_with_surprise(const Model& model, std::string_view text) {
  const std::vector<Token> tokens = segment(model, text);
  std::vector<Segment> segments;
  for (const Token& token : tokens) {
    segments.push_back({token.category, text.substr(0, token.bytes), {}, {}});
    text.remove_prefix(token.bytes);
  }
  model.settings().order > 0 ? add_bits(model, segments) : add_ranks(model, tokens, segments);
  return segments;
}

}  // namespace catena
