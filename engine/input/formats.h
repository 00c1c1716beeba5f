#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/input/record_input.h"

// The reader of each Format, and what they share.
namespace catena {

// JSON values, or XML elements, inside one another.
inline constexpr size_t kMaxNesting = 256;
// How much of a file's start is looked at to choose how to read it.
inline constexpr size_t kStartBytes = size_t{64} << 10;

// One file as a format's reader sees it: where its text comes from, and where its records go.
struct RecordFile {
  ByteStream& text;
  std::string_view name;
  const InputOptions& options;
  const RecordQuery& query;
  RecordSink& sink;
  Remarks& remarks;
  std::vector<bool>& found;  // for each wanted field, whether any file has had it
  bool may_grow;             // so that its last record may still be being written

  // Passes a record to the sink, and deals with the BadRecord that this may throw.
  void deliver(const Record& record) const;
  // The file ends inside the record that `fault` is about. That is no error if the file may grow.
  void end_inside(const BadRecord& fault) const;
};

// Passes on each line with its end.
void for_each_line(const RecordFile& file,
                   const std::function<void(const Place&, std::string_view)>& visit);
void read_table(const RecordFile& file);
void read_json(const RecordFile& file);
void read_markup(const RecordFile& file);

// The encoding that an XML declaration at the start of `bytes` names, unless it is Unicode's.
std::string declared_encoding(ByteStream& bytes);

// A line without its LF or CRLF, and without a byte-order mark that `cat` left before it.
std::string_view line_content(std::string_view line);

[[noreturn]] void fail_too_large(const Place& place);
[[noreturn]] void fail_too_deep(const Place& place);

}  // namespace catena
