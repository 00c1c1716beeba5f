#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace catena {

// Recognises text that was learned, without holding it: hashes of three of its beginnings.
struct Mark {
  uint64_t length = 0;
  uint64_t digest = 0;  // of all of it
  uint64_t anchor = 0;  // of the longest beginning whose length is a power of two
  uint64_t head = 0;    // the same, but of at most 64 bytes
  uint32_t passes = 0;
  bool alias = false;  // another reading of text that other marks stand for too
  uint16_t month = 0;  // in a bookmark of dated records, since two months may begin alike

  bool may_be_of(uint16_t other) const { return month == 0 || other == 0 || month == other; }
  bool operator==(const Mark&) const = default;
};

// How far a run had come in the file it was reading. Empty once the run is complete.
struct Bookmark {
  std::vector<Mark> marks;   // one for each month of the file
  bool in_document = false;  // the learner's stream stands at the end of the first mark
};

// Each entry lists the marks of the files finished since the checkpoint before.
constexpr std::string_view kInputsLog = "inputs";

std::string encode(std::span<const Mark> marks);
std::vector<Mark> decode_marks(std::string_view bytes);

}  // namespace catena
