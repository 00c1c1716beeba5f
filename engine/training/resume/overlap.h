#pragma once

#include "engine/training/resume/line_filter.h"
#include "engine/training/resume/section_sink.h"

namespace catena {

// Passes text on, and finds how much of it a model was trained on: files that it has learned whole,
// and passages of a kilobyte or more from those whose lines it remembers.
class Overlap : public TextSink {
 public:
  struct Result {
    uint64_t bytes = 0;
    uint64_t learned_bytes = 0;
    std::string first_learned_file;

    double share() const { return bytes == 0 ? 0 : static_cast<double>(learned_bytes) / bytes; }
  };

  Overlap(const Model& model, TextSink& next);

  void begin_document(const Document& document) override;
  void text(std::string_view piece) override;
  void end_document() override;
  void tick(const InputProgress& progress) override { next_.tick(progress); }

  // Call it after the last document.
  Result finish();

 private:
  class Counter : public SectionSink {
   public:
    explicit Counter(const Model& model);

    LineFilter filter;  // passes on to this
    Result result;

   private:
    void separate(Section& section) override { take(section, kSeparator); }
    void take(Section& section, std::string_view piece) override;
    void end_section(const std::string& month, Section& section) override;

    FingerprintIndex learned_;
    std::map<std::string, uint64_t> matched_;  // by month: the bytes known past the known prefix
  };

  Counter counter_;
  TextSink& next_;
};

}  // namespace catena
