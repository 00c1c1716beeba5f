#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "engine/contexts/short_context_cache.h"
#include "store/records/arena.h"
#include "store/records/counts.h"

namespace catena {

// How far one context's counts are trusted, as in modified Kneser-Ney smoothing.
struct Discounts {
  float single;    // taken from a count of 1
  float repeated;  // taken from a higher one
  float strength;  // added to what is left for the shorter contexts

  // Within these limits every probability is positive.
  bool is_usable() const {
    return single > 0 && single < 1 && repeated > 0 && repeated < 2 &&
           strength + std::min(single, repeated) > 0;
  }
};

// Discounts for each table of the counts, by the number of a context's successors. They are fitted
// online. The first of each row is for unknown contexts, and passes everything on.
struct Smoothing {
  static constexpr uint32_t kColumns = 8;

  static uint32_t column_of(uint32_t successors) {
    static constexpr std::array<uint8_t, 17> kColumn = {0, 1, 2, 3, 4, 4, 5, 5, 5,
                                                        6, 6, 6, 6, 6, 6, 6, 7};
    return kColumn[std::min<uint32_t>(successors, 16)];
  }
  // What fitting starts from.
  static Smoothing initial(const Counts& counts);

  std::array<std::array<Discounts, kColumns>, Counts::kMaxTables> rows;
};

// By column, the log odds that a space ends the line, beyond what the counts expect. All zero bytes
// is the state before any fitting.
struct LineEnds {
  static constexpr uint32_t kColumns = 128;  // the last stands for all later ones too

  static uint32_t column_after(uint32_t column, uint8_t byte) {
    return byte == '\n' ? 0 : std::min(column + 1, kColumns - 1);
  }

  std::array<float, kColumns> log_odds;
  std::array<float, kColumns> evidence;
};

// All that the byte model learns.
struct ByteRecords {
  Counts counts;
  Cell<Smoothing> smoothing;
  Cell<LineEnds> line_ends;
  // Null unless the records never change.
  std::shared_ptr<ShortContextCache> cache{};
};

}  // namespace catena
