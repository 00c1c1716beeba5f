#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/input/text_input.h"

namespace catena {

// A line or record is held whole, so it has a limit. Plain text read by read_text() has none.
inline constexpr size_t kMaxRecordBytes = size_t{256} << 20;

enum class Format {
  lines,
  table,   // CSV or TSV with a header; the separator is a comma, tab, semicolon or bar
  json,    // JSON Lines
  markup,  // XML or SGML
  skip,    // pass over the file; never a guess
};

struct Place {
  std::string_view file;
  uint64_t line = 0;  // where the line or record begins, from 1

  std::string str() const;  // "news.csv, line 7"
};

// A table's cell is named by its column. A JSON value is named by its key, "user.name" inside an
// object; strings are unescaped, numbers, true and false are as spelled, and null is left out. A
// JSON array, or an element that occurs several times, gives several fields of one name.
struct Field {
  std::string_view name;
  std::string_view value;
};

// Receives lines and records, decoded as by read_text(). Views last until the call returns. To stop
// the reading, throw.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  // Chooses how to read one file or archive member. `guess` comes from its extension or else from
  // its first line, and is `lines` if neither tells. `start` holds at least that line, up to 64
  // KiB.
  virtual Format begin_file(std::string_view /*file*/, std::string_view /*start*/, Format guess) {
    return guess;
  }
  // Format::lines: every line, blank ones too, without its line end.
  virtual void line(const Place& /*place*/, std::string_view /*text*/) {}
  // Format::table: the first row, before any record. Names and values are the same.
  virtual void header(const Place& /*place*/, std::span<const Field> /*columns*/) {}
  // The other formats. Blank lines and empty rows are passed over.
  virtual void record(const Place& /*place*/, std::span<const Field> /*fields*/) {}
  virtual void end_file() {}
  // As TextSink::tick().
  virtual void tick(const InputProgress& /*progress*/) {}
};

// Streams the inputs to `sink`, line by line or record by record. Of `options` it uses `bytes` and
// `encoding`.
//
// `names` matters to XML and SGML alone, where only the elements and attributes named become
// fields. A record is then the smallest element that holds them all. An element with children, as
// in <TOPICS><D>oil</D><D>gas</D></TOPICS>, has their text, a line each.
void read_records(std::span<const std::string> inputs, const InputOptions& options,
                  std::span<const std::string> names, RecordSink& sink);

}  // namespace catena
