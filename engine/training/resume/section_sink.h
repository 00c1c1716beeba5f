#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/text_input.h"
#include "engine/training/resume/fingerprint_index.h"
#include "engine/training/resume/text_hasher.h"

namespace catena {

// What has one fingerprint: the documents of one month in one file, in order. So it is the same
// under any file name, and whichever other months are selected.
class Section {
 public:
  // Adds `piece` to the hasher, and moves `known` on to each text of `indexes` that ends in it. A
  // section that uses this must get all its text through it.
  void follow(std::string_view piece, std::initializer_list<const FingerprintIndex*> indexes);

  // What is stored once it has been learned.
  std::vector<Fingerprint> fingerprints(uint32_t pass, const InputOptions& options) const;
  // Whether it goes on past what was learned before.
  bool has_grown() const { return hasher.length() > known.length; }

  TextHasher hasher;
  Fingerprint known;  // of the longest prefix that was learned before

 private:
  uint64_t next_look_ = 1;  // the next length at which `known` may change
  // Where format 1 would have its prefix digest, and the next length that goes with that.
  uint64_t power_of_two_digest_ = 0;
  uint64_t next_by_power_of_two_ = 0;
};

// Whether only some months of dated records are read, so that a file is not seen whole.
inline bool selects_records(const InputOptions& options) {
  return !options.date_field.empty() && !(options.months.empty() && options.skip_months.empty());
}

// As a Fingerprint has it.
uint16_t month_number(const std::string& month, const InputOptions& options);
// Finds the fingerprint of a bookmark that is that of `text`, in this pass and month.
std::vector<Fingerprint>::iterator find_in_bookmark(std::vector<Fingerprint>& bookmark,
                                                    const Fingerprint& text, uint32_t pass,
                                                    uint16_t month);

// Sorts documents into sections.
class SectionSink : public TextSink {
 public:
  void begin_document(const Document& document) override;
  void text(std::string_view piece) final;
  // Must be called after the last document.
  virtual void end_file();

 protected:
  // Stands between two documents in a fingerprint. It is in no UTF-8 text.
  static constexpr std::string_view kSeparator = "\xff";

  virtual void begin_section(Section& /*section*/, std::string_view /*first_piece*/) {}
  // Another of its documents begins.
  virtual void separate(Section& section) = 0;
  virtual void take(Section& section, std::string_view piece) = 0;
  // Gets all of a file's sections as the one that they would be with no dates.
  virtual void take_undated(std::string_view /*piece*/) {}
  virtual void end_section(const std::string& month, Section& section) = 0;

  Document document_;
  std::map<std::string, Section> sections_;  // of the present file, by month
  Section* section_ = nullptr;               // of the present document, once it has text
};

}  // namespace catena
