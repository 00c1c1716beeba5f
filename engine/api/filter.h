#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/api/records.h"

namespace catena {

// Which records a filter keeps: those that meet every condition given, of which there must be one.
//
// An empty or repetitive text needs few bits and is no good text. Against `max_bits` it counts as
// random bytes would, at 8 bits, and for `keep` it comes last.
struct FilterRequest {
  RecordsRequest records{};
  std::optional<double> min_bits{};  // a byte
  std::optional<double> max_bits{};
  std::optional<double>
      keep{};  // the share, from 0 to 1, of all records; those with the fewest bits
};

// `request` must outlive them.
std::vector<Option> filter_options(FilterRequest& request);

struct FilterResult {
  uint64_t records = 0;
  uint64_t kept = 0;
  uint64_t empty = 0;  // of those dropped
  uint64_t repetitive = 0;
};

// Passes the records that it keeps to `write` as they are in the input, in order, and a table's
// header before them. With `keep`, nothing is written until all is scored; the records within the
// bounds wait in a temporary file.
FilterResult filter_records(const Model& model, const FilterRequest& request,
                            const std::function<void(std::string_view)>& write,
                            const OnProgress& on_progress);

}  // namespace catena
