#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "store/records/line_hashes.h"

namespace catena {

struct Line {
  LineHashes::Hash hash;
  uint16_t bytes;
  bool known = false;    // it is taken from a text that was learned
  bool repeats = false;  // it and the two before it have occurred earlier in this file
};

// Finds the lines that a file has taken over from a text that was learned, much as diff does: from
// a trigram that the two share, it follows both in each direction, and steps over small edits.
//
// Text that merely recurs is not taken over, so such a match counts only if
//   - it is longer than boilerplate is, together with those that it goes on from; or
//   - it goes on from a recent match, as after a larger edit; or
//   - it runs to the end of the old text, with next to nothing new before it, as when a small file
//     was trimmed or edited; or
//   - it is the whole file.
// Lines that repeat earlier ones of the file neither start a match nor add to its length.
class LineMatcher {
 public:
  // A match of `long_match` bytes is longer than boilerplate.
  LineMatcher(const LineHashes& old, uint64_t long_match);

  // Sets `known` in the next lines of a file, which are lines[first...]. Those before are the last
  // of the previous call, and there are none at the start of a file. The results depend only on
  // this file and on the indexed hashes.
  void match(std::span<Line> lines, size_t first, bool ends_file);

 private:
  struct Match {
    std::vector<size_t> lines;
    int64_t begin = 0;  // in the new lines
    int64_t end = 0;
    int64_t old_end = 0;
    uint64_t bytes = 0;
    uint64_t distinct = 0;  // bytes of the lines that do not repeat
  };

  uint64_t trigram_at(size_t last) const;
  LineHashes::Hash old_at(int64_t place) const;
  void mark_repeats(size_t first);
  Match match_at(int64_t at, int64_t old) const;
  void extend(std::vector<size_t>& taken, int64_t& score, int64_t& at, int64_t& old,
              int step) const;
  bool step_over_edit(int64_t& at, int64_t& old, int step, int64_t reach) const;
  static bool goes_on(const Match& match, int64_t old_end);
  bool counts_though_short(const Match& match, bool is_whole_file) const;

  const LineHashes& old_;
  uint64_t long_match_;
  std::span<Line> lines_;
  int64_t old_size_ = 0;

  // Of the present file:
  uint32_t file_ = 0;
  std::vector<uint64_t> seen_;        // recent trigrams, plus the file's number
  std::vector<int64_t> recent_ends_;  // in the old lines, of matches that ended before their texts
  int64_t open_end_ = 0;              // of one that ran to the end of the lines given; or 0
};

}  // namespace catena
