#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "engine/input/text_input.h"
#include "engine/training/resume/ledger.h"

namespace catena {

// What is recognised as a whole: the documents of one month in one file, in order. So it is the
// same under any file name, and whichever other months are selected.
struct Strand {
  using FindMarks = std::function<void(uint64_t anchor, std::vector<Mark>& marks)>;

  // Adds `piece`, and keeps `known` up to date. `find` appends the marks that have an anchor.
  void follow(std::string_view piece, uint32_t pass, const FindMarks& find);

  Fingerprint print;
  Mark known;                    // the longest beginning that was learned before
  std::vector<Mark> candidates;  // longest first
};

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
    }
    take(*strand_, piece);
  }

  // Must be called after the last document.
  void end_file() {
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
  virtual void end_strand(const std::string& month, Strand& strand) = 0;

  Document document_;
  std::map<std::string, Strand> strands_;  // of the present file, by month
  Strand* strand_ = nullptr;               // of the present document, once it has text
};

}  // namespace catena
