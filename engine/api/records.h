#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/api/options.h"
#include "engine/api/text_source.h"
#include "engine/model/model.h"

// Scores a corpus record by record, on all threads and in constant memory.
namespace catena {

struct RecordsRequest {
  TextSource source{};  // each text from memory is a record, and so is each line of a plain file
  InputOptions reading{};
  std::string id_field{};
  bool per_line = false;  // each line of a record's text is scored by itself
  uint32_t threads = 1;
};

// The options of `request` but for `per_line`. It must outlive them.
std::vector<Option> records_options(RecordsRequest& request);

struct ScoredRecord {
  uint64_t number = 0;  // from 1, through all the input
  std::string file{};
  uint64_t line = 0;  // of the file, where the record begins
  std::string id{};
  size_t bytes = 0;  // of its text
  size_t model = 0;  // the first of those that need the fewest bits
  double bits_per_byte = 0;
  bool repetitive = false;
  // As in the file. It is kept only for filter_records(), and may be a table's header.
  std::string source{};
  bool is_header = false;
};

// Passes each record to `take` in order, on the caller's thread. If the reading fails, the records
// before the fault are passed on first. `on_progress` is called when all that has arrived is done.
void score_records(std::span<const Model* const> models, const RecordsRequest& request,
                   const std::function<void(const ScoredRecord&)>& take,
                   const OnProgress& on_progress, bool with_sources = false);

}  // namespace catena
