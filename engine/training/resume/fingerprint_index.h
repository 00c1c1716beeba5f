#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// The texts that were learned in some pass, in at most 16 bytes each.
class FingerprintIndex {
 public:
  FingerprintIndex() = default;
  // Of the files that `model` has learned to their end, `passes` times or more.
  FingerprintIndex(const Model& model, uint32_t passes);

  void add(const Fingerprint& fingerprint);

  bool contains(uint64_t digest) const { return digests_.least_from(digest) == digest; }
  // The least length from `length` up that a text with this prefix digest may have, or else the
  // largest number. It may name a length that no such text has.
  uint64_t next_length(uint64_t prefix_digest, uint64_t length) const;

 private:
  // An ordered set that takes no more memory than its numbers.
  class Numbers {
   public:
    void assign(std::deque<uint64_t> numbers);
    void insert(uint64_t number);
    // The least number from `bound` up, or else the largest that there can be.
    uint64_t least_from(uint64_t bound) const;

   private:
    std::deque<uint64_t> merged_;   // sorted
    std::vector<uint64_t> recent_;  // sorted, and few enough to insert into
  };

  Numbers digests_;
  Numbers lengths_;  // 24 bits of the prefix digest, then 40 of the length
};

}  // namespace catena
