#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/contexts/byte_model.h"

namespace catena {

// Gives each byte of a running text its probability, looking up many bytes at a time. A view of the
// records, as ByteModel is.
class TextScorer {
 public:
  // How much of the text before it can matter.
  static constexpr size_t kMemory = LineEnds::kColumns;

  // `before` is the text so far, or at least kMemory bytes of it. A text begins a line.
  TextScorer(const ByteRecords& records, std::string_view before)
      : records_(records), model_(records), history_(History::of_line(before)) {}

  // Moves past `text`, and writes the bits that each of its bytes cost.
  void read(std::string_view text, std::span<float> bits);
  // The same, but returns the bits of all.
  double read(std::string_view text);
  // The same as the first, and moves `smoothing` and `line_ends` towards what would have suited the
  // text, which the counts must not hold yet. They may be the records' own.
  void read_and_fit(std::string_view text, std::span<float> bits, Smoothing& smoothing,
                    LineEnds& line_ends);

 private:
  struct Batch;

  void list_ngrams(std::string_view text, Batch& batch);
  void look_up(uint32_t first_table, Batch& batch) const;
  void recall_short_contexts(Batch& batch) const;
  void score(std::string_view text, const Batch& batch, std::span<float> bits) const;

  const ByteRecords& records_;
  ByteModel model_;
  History history_;
};

}  // namespace catena
