#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "store/records/arena.h"

namespace catena {

// A 16-bit hash of each line of the texts that were learned, in order, by which a text is known
// again after it has been trimmed or edited. A hash this short gives little of a line away.
//
// An index finds a place by a trigram: the hashes of three lines in a row. It holds a sample of
// them, each at its latest place, and may lose some. Hashes that were appended since the last
// update_index() cannot be found.
class LineHashes {
 public:
  using Hash = uint16_t;
  // Stands between two texts, and is the hash of no line.
  static constexpr Hash kEnd = 0;
  // So many lines at the start of a text are all in the sample.
  static constexpr uint64_t kDenseLines = 64;

  static uint64_t trigram(Hash first, Hash second, Hash third) {
    return (uint64_t{first} << 32 | uint64_t{second} << 16 | third) * 0x9e3779b97f4a7c15;
  }
  static bool is_sampled(uint64_t trigram) { return trigram >> 61 == 0; }

  // The limits in a model with this memory budget. Keeping to the first keeps to the second.
  static uint64_t most_lines(uint64_t memory) { return std::min(memory / 256, uint64_t{1} << 31); }
  static uint64_t most_bytes(uint64_t memory) { return 4 * most_lines(memory); }

  LineHashes(Region& hashes, Region& index) : hashes_(hashes), index_(index) {}

  uint64_t size() const { return hashes_.size(); }
  uint64_t indexed_size() const { return index_.size() == 0 ? 0 : index_[0]; }
  Hash operator[](uint64_t place) const { return hashes_[place]; }

  // Where the last line of this trigram is, or 0.
  uint64_t find(uint64_t trigram) const;

  // Goes on with the last text if that ends with `context`, the lines before `lines`. Otherwise it
  // starts a new one with both.
  void append(std::span<const Hash> context, std::span<const Hash> lines);
  void push_back(Hash hash);

  // Makes the first `size` hashes findable. The index depends on those alone.
  void update_index(uint64_t size);
  // Indexes all. If there are more than half of most_lines(), the oldest are dropped first.
  void trim_and_index(uint64_t memory);

  // Throws if the index points outside the hashes.
  void check() const;

 private:
  uint64_t trigram_at(uint64_t last) const {
    return trigram(hashes_[last - 2], hashes_[last - 1], hashes_[last]);
  }
  uint64_t slot_of(uint64_t trigram) const { return 1 + (trigram >> 29 & (index_.size() - 2)); }

  Arena<Hash> hashes_;
  Arena<uint32_t> index_;  // the indexed size, then a power of two of slots; or nothing
};

}  // namespace catena
