#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/text_input.h"
#include "engine/training/resume/ledger.h"

namespace catena {

// What is recognised as a whole: the documents of one month in one file, in order. So it is the
// same under any file name, and whichever other months are selected.
struct Strand {
  // Adds `piece`, and keeps `known` up to date.
  void follow(std::string_view piece, uint32_t pass, std::initializer_list<const Ledger*> ledgers);

  // What is noted once it has been learned.
  std::vector<Mark> marks(uint32_t pass, const InputOptions& options) const;

  Fingerprint print;
  Mark known;              // the longest beginning that was learned before
  uint64_t next_look = 1;  // the next length at which that may change
};

// Whether only some months of dated records are read, so that a file is not seen whole.
inline bool selects_records(const InputOptions& options) {
  return !options.date_field.empty() && !(options.months.empty() && options.skip_months.empty());
}

// As a Mark has it.
uint16_t month_number(const std::string& month, const InputOptions& options);
// The mark of an interrupted run at which a month's strand stands, if it stands at `known`.
std::vector<Mark>::iterator find_interrupted(std::vector<Mark>& marks, Mark known, uint16_t month);

// Sorts documents into strands.
class StrandSink : public TextSink {
 public:
  void begin_document(const Document& document) override {
    if (document.origin != document_.origin) end_file();
    document_ = document;
    strand_ = nullptr;
  }

  void text(std::string_view piece) final {
    if (piece.empty()) return;
    if (strand_ == nullptr) {
      const auto [at, is_new] = strands_.try_emplace(document_.month);
      strand_ = &at->second;
      is_new ? begin_strand(*strand_, piece) : separate(*strand_);
      if (!is_new || strands_.size() > 1) take_undated(kSeparator);
    }
    take_undated(piece);
    take(*strand_, piece);
  }

  // Must be called after the last document.
  virtual void end_file() {
    for (auto& [month, strand] : strands_) end_strand(month, strand);
    strands_.clear();
    strand_ = nullptr;
  }

 protected:
  // Stands between two documents in a fingerprint. It is in no UTF-8 text.
  static constexpr std::string_view kSeparator = "\xff";

  virtual void begin_strand(Strand& /*strand*/, std::string_view /*first_piece*/) {}
  virtual void separate(Strand& strand) = 0;
  virtual void take(Strand& strand, std::string_view piece) = 0;
  // Gets all of a file's strands as the one that they would be with no dates.
  virtual void take_undated(std::string_view /*piece*/) {}
  virtual void end_strand(const std::string& month, Strand& strand) = 0;

  Document document_;
  std::map<std::string, Strand> strands_;  // of the present file, by month
  Strand* strand_ = nullptr;               // of the present document, once it has text
};

}  // namespace catena
