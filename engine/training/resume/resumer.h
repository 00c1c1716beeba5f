#pragma once

#include <optional>

#include "engine/model/model.h"
#include "engine/training/corpus.h"
#include "engine/training/resume/survey.h"

namespace catena {

// Gets the text that is new, in documents, and ticks all the while.
class Pupil : public TextSink {
 public:
  // The model stands in a document that an earlier run left in `pass`, and this run will not go on
  // with it.
  virtual void end_interrupted_document(uint32_t pass) = 0;
};

struct PassReport {
  bool learned = false;  // anything, in this run or in the interrupted one that it went on with
  // What was left out, since it had been learned before.
  uint64_t skipped_bytes = 0;
  uint64_t skipped_files = 0;
  std::string first_skipped_file;
};

// Reads inputs for a learner, leaving out what the model has learned already. An interrupted run
// that is repeated goes on in the very document, and so makes the model of an unbroken run.
class Resumer : private StrandSink {
 public:
  Resumer(MutableModel& model, Pupil& pupil);

  // Passes on all that has been learned fewer than `pass` times, and all that comes from a pipe.
  PassReport read(Corpus& corpus, uint32_t pass);
  // Tells the model how far it has read. Call it before each checkpoint: between readings, or from
  // the pupil once that has learned all it was given.
  void save();

  // How much of the present file's text has been skipped or passed on.
  uint64_t bytes_of_file() const { return bytes_of_file_; }
  // What to allow for recognising the files learned so far. It depends on their number alone.
  uint64_t counted_bytes() const;

 private:
  void end_document() override;
  void end_file() override;
  void tick(const InputProgress& progress) override;
  void begin_strand(Strand& strand, std::string_view first_piece) override;
  void separate(Strand& strand) override { strand.print.add(kSeparator); }
  void take(Strand& strand, std::string_view piece) override;
  void take_undated(std::string_view piece) override;
  void end_strand(const std::string& month, Strand& strand) override;

  std::string_view skip(Strand& strand, std::string_view piece);
  void settle_interrupted();
  void finish(const Mark& mark);
  [[noreturn]] void throw_changed() const;

  MutableModel& model_;
  Pupil& pupil_;
  Ledger ledger_;
  Bookmark interrupted_;  // what is left of the last run's, until this one takes it over
  std::vector<Mark> unsaved_;
  bool in_document_ = false;

  // Of the present reading:
  const Corpus* corpus_ = nullptr;
  uint32_t pass_ = 0;
  bool skipped_in_file_ = false;
  std::optional<Survey> survey_;  // made only when some text looks familiar
  InputProgress progress_;
  PassReport report_;
  uint64_t bytes_of_file_ = 0;
  std::optional<Fingerprint> undated_;  // of the present file, if it is read whole, with dates
};

}  // namespace catena
