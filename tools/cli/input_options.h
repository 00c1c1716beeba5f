#pragma once

#include "engine/api/options.h"
#include "tools/cli/tool.h"

// The flags that several tools share, as engine/api/options.cpp declares them. `options` must
// outlive `app`'s parsing. The reading's remarks go to standard error.
namespace catena {

inline void add_record_options(CLI::App& app, InputOptions& options, const char* field_help) {
  options.remark = remarks_for(app);
  add_options(app, record_options(options, field_help));
}

inline void add_input_options(CLI::App& app, InputOptions& options) {
  options.remark = remarks_for(app);
  add_options(app, input_options(options));
}

inline void add_threads_option(CLI::App& app, uint32_t& threads) {
  add_options(app, {threads_option(threads)});
}

}  // namespace catena
