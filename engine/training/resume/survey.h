#pragma once

#include <exception>
#include <functional>
#include <span>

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
  void end_strand(const std::string& month, Strand& strand) override;

  const Ledger& ledger_;
  std::vector<Mark> interrupted_;
  uint32_t pass_;
  std::function<void()> on_tick_;
  bool ticking_ = false;
  Ledger met_;
  std::map<std::pair<uint64_t, std::string>, Mark> known_;
  std::exception_ptr failure_;
};

}  // namespace catena
