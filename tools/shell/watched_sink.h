#pragma once

#include "tools/shell/output.h"
#include "tools/shell/progress.h"

namespace catena {

// Passes text on and shows the progress. What the sink printed is flushed after each read, so a
// tool keeps up with a live pipe.
class WatchedSink : public TextSink {
 public:
  WatchedSink(TextSink& sink, bool quiet) : sink_(sink), progress_(quiet) {}

  void begin_document(const Document& document) override { sink_.begin_document(document); }
  void text(std::string_view piece) override { sink_.text(piece); }
  void end_document() override { sink_.end_document(); }
  void tick(const InputProgress& progress) override {
    sink_.tick(progress);
    flush_output();
    progress_.update(progress);
  }

 private:
  TextSink& sink_;
  Progress progress_;
};

inline void read_watched(std::span<const std::string> inputs, const InputOptions& options,
                         TextSink& sink, bool quiet) {
  WatchedSink watched(sink, quiet);
  check_inputs(inputs, options);
  read_text(inputs, options, watched);
}

}  // namespace catena
