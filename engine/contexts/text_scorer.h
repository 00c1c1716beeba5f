#pragma once

#include "engine/contexts/byte_model.h"

namespace catena {

// Gives each byte of a running text its probability. On top of the counts it knows where lines
// tend to end: the column shifts probability between a space and a line feed.
class TextScorer {
 public:
  // How much of the text before it can matter.
  static constexpr size_t kMemory = std::tuple_size_v<decltype(LineEnds::log_odds)>;

  static uint32_t column_after(uint32_t column, uint8_t byte) {
    return byte == '\n' ? 0 : std::min<uint32_t>(column + 1, kMemory - 1);
  }

  // `before` is the text so far, or at least kMemory bytes of it. A view, as ByteModel is.
  TextScorer(const Records& records, std::string_view before);

  // Returns the byte's probability and moves past it.
  float read(uint8_t byte);

  const ByteModel& model() const { return model_; }
  const Context& context() const { return contexts_[now_]; }
  uint32_t column() const { return column_; }
  // After reading a space or a line feed: the probability it had of being a line feed, given that
  // it was one of the two.
  float line_end_share() const { return line_end_share_; }

 private:
  ByteModel model_;
  const LineEnds& line_ends_;
  std::array<Context, 2> contexts_;
  uint32_t now_ = 0;
  uint32_t column_;
  float line_end_share_ = 0;
};

}  // namespace catena
