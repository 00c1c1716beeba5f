#pragma once

#include "engine/training/resume/strand_sink.h"

namespace catena {

// Passes text on, and finds how much of it a model was trained on, by the marks that training goes
// by. So it knows a text that begins with all of one learned, and not an excerpt of one.
class Overlap : public StrandSink {
 public:
  struct Result {
    uint64_t bytes = 0;
    uint64_t learned_bytes = 0;
    std::string first_learned_file;

    double share() const { return bytes == 0 ? 0 : static_cast<double>(learned_bytes) / bytes; }
  };

  Overlap(const Model& model, TextSink& next);

  void begin_document(const Document& document) override;
  void end_document() override { next_.end_document(); }
  void tick(const InputProgress& progress) override { next_.tick(progress); }

  // Call it after the last document.
  Result finish();

 private:
  void separate(Strand& strand) override { strand.follow(kSeparator, 1, {&ledger_}); }
  void take(Strand& strand, std::string_view piece) override;
  void end_strand(const std::string& month, Strand& strand) override;

  Ledger ledger_;
  TextSink& next_;
  Result result_;
};

}  // namespace catena
