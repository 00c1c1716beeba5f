#include "engine/contexts/text_scorer.h"

#include <cmath>

namespace catena {

TextScorer::TextScorer(const Records& records, std::string_view before)
    : model_(records), line_ends_(*records.line_ends) {
  contexts_[0] = model_.line_context(before);
  before.remove_prefix(before.size() - std::min(before.size(), kMemory - 1));
  column_ = before.size() - (before.rfind('\n') + 1);
}

float TextScorer::read(uint8_t byte) {
  const Context& from = contexts_[now_];
  now_ ^= 1;
  // Never 0, though a long context that has always been right can leave less than a float holds.
  constexpr float kLeast = 1e-30F;
  float probability = std::max(model_.step(from, byte, contexts_[now_]), kLeast);
  if (byte == ' ' || byte == '\n') {
    const float other = std::max(model_.probability(from, byte == ' ' ? '\n' : ' '), kLeast);
    const float odds = std::exp(line_ends_.log_odds[column_]);
    const float space = byte == ' ' ? probability : other;
    const float line_end = (byte == ' ' ? other : probability) * odds;
    line_end_share_ = line_end / (space + line_end);
    probability = (probability + other) * ((byte == ' ' ? space : line_end) / (space + line_end));
  }
  column_ = column_after(column_, byte);
  return probability;
}

}  // namespace catena
