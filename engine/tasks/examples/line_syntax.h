#pragma once

#include <string_view>

#include "engine/tasks/examples/example_builder.h"

namespace catena::tasks {

// "LABEL INDEX:VALUE ... # comment". `line` is the first that is no comment.
bool looks_like_libsvm(std::string_view line);
void parse_libsvm_line(const Place& place, std::string_view line, ExampleBuilder& builder);

// Text among which each "__label__NAME" is a label. A name ends at any space, comma or quote.
bool has_fasttext_label(std::string_view line);
void parse_text_line(const Place& place, std::string_view line, ExampleBuilder& builder);

}  // namespace catena::tasks
