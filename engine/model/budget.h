#pragma once

#include <cstdint>

#include "engine/input/files.h"
#include "engine/model/model.h"
#include "engine/model/record_kinds.h"

namespace catena {

// What a model costs against its budget. It is counted in records, so it does not depend on the
// machine, on checkpoints, or on where the records lie.
uint64_t counted_bytes(const Records& records);
// Each kind's part of that.
uint64_t counted_bytes(kind::Clock, const Records& records);
uint64_t counted_bytes(kind::Fitted, const Records& records);
uint64_t counted_bytes(kind::Lines, const Records& records);
uint64_t counted_bytes(kind::Patterns, const Records& records);
uint64_t counted_bytes(kind::Categories, const Records& records);
uint64_t counted_bytes(kind::Edges, const Records& records);
uint64_t counted_bytes(kind::Counts, const Records& records);

// for_each_kind, reporting after each the counted bytes that are done. `on_progress` may be empty.
template <class Visit>
void for_each_kind_with_progress(const Records& records, const InputTick& on_progress,
                                 Visit visit) {
  InputProgress progress{0, counted_bytes(records)};
  for_each_kind([&](auto kind) {
    progress.done += counted_bytes(kind, records);
    visit(kind);
    if (on_progress) on_progress(progress);
  });
}

// The most that counted_bytes() may be, given `memory` for the whole process.
uint64_t counted_limit(uint64_t memory);

// If the model has reached its limit, drops its least useful records and returns true. The
// remaining categories may get new ids. `reserved` bytes of the budget are left to the caller, but
// the records keep half their room at least.
bool keep_in_budget(MutableModel& model, uint64_t clock, uint64_t reserved = 0);

}  // namespace catena
