#pragma once

#include "engine/api/text_source.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"

namespace catena {

// Reads, and shows the progress. What the sink printed is flushed after each read, so a tool keeps
// up with a live pipe.
inline void read_watched(std::span<const std::string> inputs, const InputOptions& options,
                         TextSink& sink, bool quiet) {
  Progress progress(quiet);
  WatchedSink watched(sink, [&](const InputProgress& done) {
    flush_output();
    progress.update(done);
  });
  check_inputs(inputs, options);
  read_text(inputs, options, watched);
}

}  // namespace catena
