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

void read_table(Stream& text, std::string_view file, RecordSink& sink);
void read_json(Stream& text, std::string_view file, RecordSink& sink);
void read_markup(Stream& text, std::string_view file, std::span<const std::string> names,
                 RecordSink& sink);

// Decodes `source`, lets `sink` choose its format, and reads it.
void read_source(const Source& source, const InputOptions& options,
                 std::span<const std::string> names, RecordSink& sink);

// The encoding that an XML declaration at the start of `bytes` names, unless it is Unicode's.
std::string declared_encoding(Stream& bytes);

// The next line without its end, counted in `place`. Nothing after the last.
std::optional<std::string_view> next_line(Stream& text, Place& place, char line_end = '\n');

[[noreturn]] void fail_too_large(const Place& place);
[[noreturn]] void fail_too_deep(const Place& place);

}  // namespace catena
