#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/files.h"
#include "engine/input/remarks.h"

// The one reader of lines and records, under both texts and tasks.
namespace catena {

// A line or record is held whole, so it has a limit. Plain text read by read_text() has none.
inline constexpr size_t kMaxRecordBytes = size_t{256} << 20;

enum class Format {
  lines,
  table,   // CSV or TSV; the separator is a comma, tab, semicolon or bar
  json,    // JSON Lines, or objects in an array
  markup,  // XML or SGML
  skip,    // pass over the file; never a guess
};

// A field that the caller looks for, in any case. Its name also shows the reader which row is a
// table's header, and which objects or elements are the records.
struct WantedField {
  std::string name;
  // In JSON, an array of bytes or of pieces of rich text is then one value.
  bool is_text = false;
  // The user named it, so it is an error if the input lacks it. XML gives no other fields.
  bool required = true;
};

struct RecordQuery {
  std::vector<WantedField> wanted;
  bool all_fields = false;  // without this, a record may lack those that are not wanted
};

// A table's cell is named by its column. A JSON value is named by its key, "user.name" inside an
// object; strings are unescaped, numbers, true and false are as spelled, and null is empty. A JSON
// array, or an element that occurs several times, gives several fields of one name. An element with
// children, as in <TOPICS><D>oil</D><D>gas</D></TOPICS>, has their text, a line each.
struct Field {
  static constexpr size_t kUnwanted = SIZE_MAX;

  std::string_view name;
  std::string_view value;
  size_t wanted = kUnwanted;  // the first of RecordQuery::wanted that it is
};

struct Record {
  Place place;
  std::span<const Field> fields;
  // As in the decoded file: a line or row with its line end, or a JSON object. Empty for XML.
  std::string_view source;
};

// Receives lines and records. Views last until the call returns. line() and record() may throw
// BadRecord, and must then be as if not called. To stop the reading, throw anything else.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  // Chooses how to read one file or archive member. `guess` comes from its extension or else from
  // its first line, and is `lines` if neither tells. `start` holds at least that line, up to 64
  // KiB.
  virtual Format begin_file(const InputFile& /*file*/, std::string_view /*start*/, Format guess) {
    return guess;
  }
  // Format::lines: every line, blank ones too. Its one field is the line without its end.
  virtual void line(const Record& /*line*/) {}
  // Format::table: the header, before any record and where the columns change places. Names and
  // values are the same.
  virtual void header(const Record& /*columns*/) {}
  // The other formats.
  virtual void record(const Record& /*record*/) {}
  virtual void end_file() {}
  // As TextSink::tick().
  virtual void tick(const InputProgress& /*progress*/) {}
};

// Reads files as lines or records. The arguments must outlive it. Of `options` it uses `bytes`,
// `encoding`, `columns`, `skip_bad` and `leave_unfinished`.
class RecordReader {
 public:
  RecordReader(const InputOptions& options, const RecordQuery& query, RecordSink& sink,
               Remarks& remarks)
      : options_(options),
        query_(query),
        sink_(sink),
        remarks_(remarks),
        found_(query.wanted.size()) {}

  void read(const InputFile& file);
  // Throws if a required field was in none of the files. `inputs` names them.
  void check_found(std::string_view inputs) const;

 private:
  const InputOptions& options_;
  const RecordQuery& query_;
  RecordSink& sink_;
  Remarks& remarks_;
  std::vector<bool> found_;  // for each wanted field
  bool any_file_ = false;
};

// Streams all the inputs to `sink` through a RecordReader, and finishes `remarks`.
void read_records(std::span<const std::string> inputs, const InputOptions& options,
                  const RecordQuery& query, RecordSink& sink, Remarks& remarks);

// Whether `line`, read as a table's header, has a column of this name.
bool has_column(std::string_view line, std::string_view name);

// For the end of a message about a column that was not found.
std::string advice_on_header();

}  // namespace catena
