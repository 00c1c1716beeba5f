#pragma once

#include "engine/input/text_input.h"

namespace CLI {
class App;
}

namespace catena {

// How bytes become text. Also sends the reading's remarks to standard error, each once, unless
// --quiet is given. `options` must outlive `app`'s parsing, here and below.
void add_decoding_options(CLI::App& app, InputOptions& options);

// The same, and how records are read. `field_help` describes --field.
void add_record_options(CLI::App& app, InputOptions& options, const char* field_help);

// The options of every tool that reads text.
void add_input_options(CLI::App& app, InputOptions& options);

// --threads. Sets `threads` to its default, the number of processors.
void add_threads_option(CLI::App& app, uint32_t& threads);

}  // namespace catena
