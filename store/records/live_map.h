#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

namespace catena {

// Packs a pool in place, in three steps: keep each block in use, settle and learn where each will
// lie, and slide them there. It takes two bits for each unit.
template <class Pool>
class LiveMap {
 public:
  explicit LiveMap(Pool& pool) : pool_(pool), words_(pool.units() / 64 + 1) { keep(0, 1); }

  void keep(uint64_t block, uint64_t units) {
    pool_.at(block + units, 0);  // throws if that lies past the end
    for (uint64_t unit = block; unit < block + units; ++unit)
      words_[unit / 64].live |= uint64_t{1} << unit % 64;
  }

  void settle() {
    for (uint64_t before = 0; Word& word : words_) {
      word.before = before;
      before += std::popcount(word.live);
    }
  }

  uint64_t new_place(uint64_t block) const {
    const Word& word = words_[block / 64];
    return word.before + std::popcount(word.live & ~(~uint64_t{0} << block % 64));
  }

  void slide() {
    uint64_t end = 0;
    for (uint64_t index = 0; index < words_.size(); ++index) {
      for (uint64_t live = words_[index].live; live != 0; live &= live + (live & -live)) {
        const int first = std::countr_zero(live);
        const int units = std::countr_one(live >> first);
        const uint64_t block = index * 64 + first;
        if (block != end)
          std::memmove(pool_.at(end, units), pool_.at(block, units), units * Pool::kUnitBytes);
        end += units;
      }
    }
    pool_.truncate(end);
  }

 private:
  struct Word {
    uint64_t live = 0;
    uint64_t before = 0;  // live units in the words before
  };

  Pool& pool_;
  std::vector<Word> words_;
};

}  // namespace catena
