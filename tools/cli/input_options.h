#pragma once

#include "engine/input/text_input.h"

namespace CLI {
class App;
}

namespace catena {

// How bytes become text.
void add_decoding_options(CLI::App& app, InputOptions& options);

// The options of every tool that reads text.
void add_input_options(CLI::App& app, InputOptions& options);

// --threads. Sets `threads` to its default, the number of processors.
void add_threads_option(CLI::App& app, uint32_t& threads);

}  // namespace catena
