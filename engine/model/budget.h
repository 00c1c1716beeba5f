#pragma once

#include <cstdint>

#include "engine/model/model.h"
#include "engine/model/record_kinds.h"

namespace catena {

// What a model costs against its budget. It is counted in records, so it does not depend on the
// machine, on checkpoints, or on where the records lie.
uint64_t counted_bytes(const Records& records);
// Each kind's part of that.
uint64_t counted_bytes(kind::Clock, const Records& records);
uint64_t counted_bytes(kind::Fitted, const Records& records);
uint64_t counted_bytes(kind::Categories, const Records& records);
uint64_t counted_bytes(kind::Edges, const Records& records);
uint64_t counted_bytes(kind::Counts, const Records& records);
uint64_t counted_bytes(const CountTrie& counts);
// The most that this may be, given `memory` for the whole process.
uint64_t counted_limit(uint64_t memory);

// In bytes, beside the model's --memory.
struct Bounds {
  uint64_t reserved = 0;  // of that, for the caller; the records keep half their room at least
  uint64_t counts = CountTrie::Pool::kMostBytes;
};

// If the model has reached its limit, drops its least useful records and returns true. The
// remaining categories may get new ids.
bool keep_in_budget(MutableModel& model, uint64_t clock, const Bounds& bounds = {});

}  // namespace catena
