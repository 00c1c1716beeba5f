#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/input/files.h"
#include "engine/input/record_input.h"

// The reader of each Format, and what they share.
namespace catena {

// JSON values, or XML elements, inside one another.
inline constexpr size_t kMaxNesting = 256;
// How much of a file's first line is looked at to choose how to read it.
inline constexpr size_t kStartBytes = size_t{64} << 10;

void read_table(ByteStream& text, std::string_view file, RecordSink& sink);
void read_json(ByteStream& text, std::string_view file, RecordSink& sink);
void read_markup(ByteStream& text, std::string_view file, std::span<const std::string> names,
                 RecordSink& sink);

// Decodes `file`, lets `sink` choose its format, and reads it.
void read_file_records(const InputFile& file, const InputOptions& options,
                       std::span<const std::string> names, RecordSink& sink);

// The encoding that an XML declaration at the start of `bytes` names, unless it is Unicode's.
std::string declared_encoding(ByteStream& bytes);

// The next line without its end, counted in `place`. Nothing after the last.
std::optional<std::string_view> next_line(ByteStream& text, Place& place, char line_end = '\n');

[[noreturn]] void fail_too_large(const Place& place);
[[noreturn]] void fail_too_deep(const Place& place);

}  // namespace catena
