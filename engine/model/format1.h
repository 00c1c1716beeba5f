#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/model/records.h"
#include "engine/model/stream.h"

// All that knows how format 1 (release 0.1.0) differs from the present one. It kept a trie with a
// plain count for every string of up to order + 1 bytes, left gaps between the ids of categories,
// and fitted its smoothing to that trie.
namespace catena::format1 {

// Rewrites the records of a model that was stored in format 1. It changes no file.
void upgrade(Records& records, Stream& stream, const Records::Regions& regions);

// Reads the fitted numbers of an export of format 1, which were four records as they lay in memory.
void read_fitted(std::span<const std::string_view> cells, Records& records);

// Reads the counts of an export of format 1: each string, then those that are one byte longer.
class CountsReader {
 public:
  CountsReader(uint32_t order, uint32_t distinct_bytes);

  // These throw CorruptData if the strings do not make a whole trie.
  void append(uint8_t last_byte, uint32_t count, uint32_t children);
  // `counts` must be empty.
  void add_to(Counts& counts);

 private:
  struct Open {
    uint32_t block;
    uint32_t children;
    uint32_t filled;
  };
  uint32_t open(uint32_t children);

  uint32_t order_;
  uint32_t distinct_bytes_;
  Region trie_;
  std::vector<Open> open_;  // the path to the next string
};

}  // namespace catena::format1
