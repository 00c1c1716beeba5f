#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/text_input.h"

namespace catena {

// Gives the next few texts, and none at the end. Each text is a document, taken as it is.
using NextTexts = std::function<std::vector<std::string>()>;

// What a job reads: either files, among which "-" is standard input, or texts from memory.
struct TextSource {
  std::vector<std::string> files{};
  NextTexts texts{};
};

// Throws UsageError unless there is exactly one of the two, and `reading` can apply to it.
void check_source(const TextSource& source, const InputOptions& reading);

// Passes on texts as a pipe would: with ticks between batches, and within a long text.
void read_texts(const NextTexts& texts, TextSink& sink);
// One of them. Adds its bytes to `progress`.
void read_one_text(std::string_view text, InputProgress& progress, TextSink& sink);

// Told how far a job has come. To stop the job, it throws.
using OnProgress = std::function<void(const InputProgress&)>;

// Passes text on, and calls `on_progress` after each tick.
class WatchedSink : public TextSink {
 public:
  WatchedSink(TextSink& sink, OnProgress on_progress)
      : sink_(sink), on_progress_(std::move(on_progress)) {}

  void begin_document(const Document& document) override { sink_.begin_document(document); }
  void text(std::string_view piece) override { sink_.text(piece); }
  void end_document() override { sink_.end_document(); }
  void tick(const InputProgress& progress) override {
    sink_.tick(progress);
    on_progress_(progress);
  }

 private:
  TextSink& sink_;
  OnProgress on_progress_;
};

}  // namespace catena
