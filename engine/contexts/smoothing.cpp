#include "engine/contexts/smoothing.h"

namespace catena {

// Rounded from what fitting finds on prose and news. A long context with many successors is sparse,
// and leaves more to the shorter ones.
Smoothing Smoothing::initial(const Counts& counts) {
  Smoothing smoothing{};
  for (uint32_t table = 0; table < Counts::kMaxTables; ++table) {
    const uint32_t length = table < counts.tables() ? counts.length_of(table) : 0;
    auto& row = smoothing.rows[table];
    row[0] = {0.5F, 0.5F, 1};
    for (uint32_t column = 1; column < kColumns; ++column) {
      const auto step = static_cast<float>(column);
      const float strength = length < 3 ? 0.2F : length < 5 ? 0.9F : 0.4F + 0.5F * step;
      row[column] = {column == 1 ? 0.55F : 0.75F, std::min(0.4F + 0.2F * step, 1.4F), strength};
    }
  }
  return smoothing;
}

}  // namespace catena
