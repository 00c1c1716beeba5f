#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace catena {

// Recognises a text that was learned, without holding it. The hashes of its two shorter prefixes
// let a reader find out early, and at few places, whether a longer text begins with this one.
struct Fingerprint {
  uint64_t length = 0;
  uint64_t digest = 0;         // of the whole text
  uint64_t prefix_digest = 0;  // of the text up to the last round length; see TextHasher
  uint64_t start_digest = 0;   // of its first 1, 2, 4 ... or 64 bytes, as many as it has
  uint32_t passes = 0;
  bool alias = false;  // of text that other fingerprints stand for too, read another way
  uint16_t month = 0;  // in a bookmark of dated records, since two months may begin alike

  bool may_be_of(uint16_t other) const { return month == 0 || other == 0 || month == other; }
};

// How far an unfinished run had come. Empty once a run is complete.
struct Bookmark {
  // Of what it had read of its present file, one for each month.
  std::vector<Fingerprint> fingerprints;
  bool in_document = false;  // the learner's stream stands at the end of the first of those
  // Of a text in the last file that it learned from, by which a repeat of the run is recognised.
  uint64_t last_digest = 0;
};

// Each entry lists the fingerprints of some files that were learned to their end.
constexpr std::string_view kInputsLog = "inputs";

std::string encode(std::span<const Fingerprint> fingerprints);
std::vector<Fingerprint> decode_fingerprints(std::string_view bytes);

}  // namespace catena
