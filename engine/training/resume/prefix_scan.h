#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <span>

#include "engine/training/resume/section_sink.h"

namespace catena {

// The longest prefix of a section that has been learned before.
struct KnownPrefix {
  uint64_t length : 48 = 0;
  uint64_t month : 16 = 0;  // as a Fingerprint has it; a file with no dates has one section
  uint32_t file = 0;
  uint32_t digest = 0;  // the low half
};

// Reads ahead through the inputs that are not pipes, to find the prefix of each section that a pass
// must skip: a file that the model has learned, what an interrupted run had read, or a file that
// comes earlier in this pass.
class PrefixScan {
 public:
  // `on_tick` is called often, and may throw to stop the scan.
  PrefixScan(const Model& model, Bookmark interrupted, std::span<const std::string> inputs,
             const InputOptions& options, uint32_t pass, const std::function<void()>& on_tick);

  // Of length 0 if all is new. Throws if the reading failed before it came to this file.
  KnownPrefix prefix_of(const Document& document, uint16_t month) const;
  // Whether the inputs have new text before the place where the interrupted run stopped. If so,
  // this run is no repeat of that one.
  bool departs_from_interrupted() const { return departs_; }

 private:
  class Scanner;

  std::deque<KnownPrefix> prefixes_;  // in the order of the files
  bool departs_ = false;
  std::exception_ptr failure_;
  Origin last_file_;
};

}  // namespace catena
