#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "engine/input/files.h"
#include "engine/model/model.h"

namespace catena {

struct Compaction {
  uint64_t bytes_before = 0;
  uint64_t bytes_after = 0;
  bool upgraded = false;          // from an earlier format
  std::vector<uint64_t> readers;  // processes that may still hold the old files
};

// Packs the records and writes every file anew. The model answers and learns as it would have.
// `change`, if given, is applied first, unless the model holds only catalogue values.
Compaction compact(const std::filesystem::path& path,
                   const std::function<void(MutableModel&)>& change = {},
                   const InputTick& on_progress = {});

}  // namespace catena
