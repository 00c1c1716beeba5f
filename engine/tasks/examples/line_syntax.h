#pragma once

#include <string_view>

#include "engine/tasks/examples/example_builder.h"

namespace catena::tasks {

// "LABEL INDEX:VALUE ... # comment". Looks at the first line that is no comment.
bool looks_like_libsvm(std::string_view start);
void parse_libsvm_line(const Place& place, std::string_view line, ExampleBuilder& builder);

// Text among which each word "__label__NAME" is a label. Looks at the first line.
bool looks_like_fasttext(std::string_view start);
void parse_text_line(const Place& place, std::string_view line, ExampleBuilder& builder);

}  // namespace catena::tasks
