#pragma once

#include <functional>

#include "tools/cli/output.h"
#include "tools/cli/progress.h"

namespace catena {

// Passes text on, and calls `watch` after each tick.
class WatchedSink : public TextSink {
 public:
  WatchedSink(TextSink& sink, std::function<void(const InputProgress&)> watch)
      : sink_(sink), watch_(std::move(watch)) {}

  void begin_document(const Document& document) override { sink_.begin_document(document); }
  void text(std::string_view piece) override { sink_.text(piece); }
  void end_document() override { sink_.end_document(); }
  void tick(const InputProgress& progress) override {
    sink_.tick(progress);
    watch_(progress);
  }

 private:
  TextSink& sink_;
  std::function<void(const InputProgress&)> watch_;
};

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
