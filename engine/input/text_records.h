#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/input/record_input.h"
#include "engine/input/text_input.h"

namespace catena {

// A line of plain text, or a record with the values of InputOptions::fields.
struct TextRecord {
  const Document& document;
  std::span<const std::string_view> texts;  // in the order of the fields; none is empty
  std::string_view id;
  std::string_view source;  // as Record::source
  Format format;
};

// Views last until the call returns. To stop the reading, throw.
class TextRecordSink {
 public:
  virtual ~TextRecordSink() = default;
  // A table's header as it is in the file, before its records.
  virtual void header(std::string_view /*source*/) {}
  virtual void record(const TextRecord& record) = 0;
  // As TextSink::tick().
  virtual void tick(const InputProgress& /*progress*/) {}
};

// Streams what read_text() would, but record by record, empty ones too. Without fields each line is
// a record. `id_field` may be empty.
void read_text_records(std::span<const std::string> inputs, const InputOptions& options,
                       const std::string& id_field, TextRecordSink& sink);

}  // namespace catena
