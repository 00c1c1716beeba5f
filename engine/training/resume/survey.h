#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <span>

#include "engine/input/months.h"
#include "engine/training/resume/strand_sink.h"

namespace catena {

// Reads the inputs that are not pipes, to find how much of each strand a pass must skip: what the
// ledger knows, what an interrupted run had reached, and what the pass will have met earlier.
class Survey : private StrandSink {
 public:
  Survey(std::span<const std::string> inputs, const InputOptions& options, const Ledger& ledger,
         std::vector<Mark> interrupted, uint32_t pass, std::function<void()> on_tick);

  // Of length 0 if all is new. Throws if the reading failed before it came to this file.
  Mark known(const Document& document) const;

 private:
  void tick(const InputProgress& /*progress*/) override;
  void separate(Strand& strand) override { take(strand, kSeparator); }
  void take(Strand& strand, std::string_view piece) override;
  void take_undated(std::string_view piece) override;
  void end_document() override;
  void end_file() override;
  void end_strand(const std::string& month, Strand& strand) override;

  // Each mark that the pass will note must be met here, or a repeated run would skip more.
  void meet(const Mark& mark);
  // How far the interrupted run may have come in the present document's strand.
  const Ledger& reached();
  bool is_dated() const { return !options_.date_field.empty(); }

  struct Finding {
    uint64_t file;
    uint16_t month;  // as a Mark has it; a file with no dates has one strand
    Mark known;
  };

  const InputOptions& options_;
  const Ledger& ledger_;
  std::vector<Mark> interrupted_;
  std::map<uint16_t, Ledger> reached_;  // the same, by month
  uint32_t pass_;
  std::function<void()> on_tick_;
  bool ticking_ = false;
  MonthSelection months_;
  Strand undated_;
  Ledger met_;
  std::deque<Finding> findings_;  // in the order of the files
  std::exception_ptr failure_;
};

}  // namespace catena
