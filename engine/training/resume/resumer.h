#pragma once

#include <functional>
#include <optional>
#include <set>

#include "engine/model/model.h"
#include "engine/training/resume/line_filter.h"
#include "engine/training/resume/prefix_scan.h"

namespace catena {

struct PassReport {
  bool learned = false;  // anything, in this run or in the interrupted one that it went on with
  // What was left out, since it had been learned before.
  uint64_t skipped_bytes = 0;
  uint64_t skipped_files = 0;
  std::string first_skipped_file;
};

// Reads inputs for a learner, leaving out what the model has learned already. It knows text in two
// ways:
//   - exactly and for good, by fingerprints: a file that begins with all of one that was learned.
//     That covers copies, grown logs and interrupted runs (PrefixScan).
//   - line by line: what a file has kept of one that an earlier run learned (LineFilter).
//
// An interrupted run that is repeated goes on in the very document, and so makes the model of an
// unbroken run. For that, the lines that a run learns can be matched only once it is over.
class Resumer : private SectionSink {
 public:
  // Gets the new text, in pieces of at most LineFilter::kLargestPiece, and all ticks.
  class Sink : public TextSink {
   public:
    // The model stands in a document that an earlier run left in `pass`, and this run will not go
    // on with it.
    virtual void end_interrupted_document(uint32_t pass) = 0;
  };

  // `inputs` and `options` must outlive this.
  Resumer(MutableModel& model, std::span<const std::string> inputs, const InputOptions& options,
          Sink& sink);

  // Passes on all that has been learned fewer than `pass` times, and all that comes from a pipe.
  // `read_inputs` must read the inputs into its argument. If that throws an Error, the documents
  // that it had read whole are passed on first.
  PassReport read(uint32_t pass, const std::function<void(TextSink&)>& read_inputs);
  // Call it when all passes are done.
  void end_run();
  // Tells the model how far it has read. Call it before each checkpoint: between readings, or from
  // the sink once that has learned all it was given.
  void save();

  // Whether so many fingerprints wait for a checkpoint that they would strain the memory budget.
  bool needs_checkpoint() const { return unsaved_files_ > model_.settings().memory / 4096; }
  // What to allow for recognising the files learned so far. It depends on their number alone.
  uint64_t counted_bytes() const;
  const Document& document() const { return document_; }
  // How much of the present file's text has been skipped or passed on.
  uint64_t bytes_of_file() const { return pass_.bytes_of_file; }
  // Whether any was skipped of the present document's month in the present file.
  bool has_skipped_in_section() const;

 private:
  // Of the present reading.
  struct Pass {
    uint32_t number = 0;
    std::vector<bool> starts{};        // a Bloom filter of start digests; empty if there are none
    std::optional<PrefixScan> scan{};  // made only when some text looks familiar
    bool lacks_lines =
        false;  // the model has files but no hashes of their lines, as after format 1
    InputProgress progress{};
    PassReport report{};
    // Of the present file:
    uint64_t bytes_of_file = 0;
    std::set<std::string> months_skipped_in{};
    std::optional<TextHasher> undated{};  // if it is read whole, with dates
  };

  void end_document() override;
  void end_file() override;
  void tick(const InputProgress& progress) override;
  void begin_section(Section& section, std::string_view first_piece) override;
  void separate(Section& section) override { section.hasher.add(kSeparator); }
  void take(Section& section, std::string_view piece) override;
  void take_undated(std::string_view piece) override;
  void end_section(const std::string& month, Section& section) override;

  void note_start(const Fingerprint& text);
  bool looks_familiar(std::string_view first_piece) const;
  void scan();
  void skip(Section& section, std::string_view piece);
  void end_prefix(Section& section);
  void close_interrupted();
  void store(const Fingerprint& text);
  void append_to_log();
  [[noreturn]] void throw_changed() const;

  MutableModel& model_;
  std::span<const std::string> inputs_;
  const InputOptions& options_;
  Sink& sink_;
  Bookmark interrupted_;  // what is left of the last run's, until this one takes it over
  bool in_document_ = false;

  uint64_t stored_files_ = 0;  // in the log, or on their way there
  uint64_t unsaved_files_ = 0;
  std::vector<Fingerprint> for_log_;

  Pass pass_;
  std::optional<LineFilter> filter_;
};

}  // namespace catena
