#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "engine/text/numbers.h"

namespace catena {

using Json = nlohmann::ordered_json;

// On one line. Control characters are escaped, and bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value);

// Standard output, buffered. All throw if it cannot be written, except that a pipe whose reader has
// left ends the process quietly, by SIGPIPE.
void print(std::string_view text);
void print_line(std::string_view text);
void print_json(const Json& value);  // one line
void flush_output();
bool output_is_terminal();

// `text` with invalid bytes, control characters and those that change the direction of text
// escaped, so that a terminal shows it as it is.
std::string printable(std::string_view text);
// The same between double quotes, with quotes and backslashes escaped too.
std::string in_quotes(std::string_view text);
// printable(text), fit for an element or a quoted attribute of HTML or XML.
std::string as_markup(std::string_view text);
std::string in_hex(std::string_view text);

// {"text": ...}, with "hex" as well if `text` is not valid UTF-8.
Json text_json(std::string_view text);

}  // namespace catena
