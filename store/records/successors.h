#pragma once

#include <array>
#include <cstring>
#include <span>

#include "store/records/block_pool.h"
#include "store/records/context_table.h"

namespace catena {

// A byte that has followed a context. A count stops at the largest value.
struct Successor {
  uint8_t byte;
  uint32_t count;
};
using SuccessorBuffer = std::array<Successor, 256>;

// What smoothing needs to know of one byte after one context. All 0 if the context is unknown.
struct Observed {
  uint32_t count;    // of the byte
  uint16_t size;     // the number of the context's successors
  uint16_t singles;  // of those, the number with a count of 1
  float total;       // of their counts
};

struct SuccessorTotals {
  uint64_t successors;
  uint64_t units;  // in the blocks in use
};

// The successors of every context, reached through 32-bit entries. An odd entry holds a lone
// successor itself: its count in the top 23 bits, then its byte. An even one is twice the index of
// a block, or 0 for none. A block has a header, the bytes in rising order, and then their counts,
// which take one byte each while their total fits one, and else four.
class SuccessorPool {
 public:
  using Pool = BlockPool<16, 31>;

  SuccessorPool(Pool pool, Cell<SuccessorTotals> totals) : pool_(pool), totals_(totals) {}

  const Pool& pool() const { return pool_; }
  Pool& pool() { return pool_; }
  const SuccessorTotals& totals() const { return *totals_; }

  static bool has_block(uint32_t entry) { return (entry % 2 == 0) & (entry != 0); }
  void prefetch(uint32_t entry) const { pool_.prefetch(entry / 2 & (entry % 2 - 1)); }
  // Of an entry whose block is in the cache: asks for the counts, which may lie further on.
  void prefetch_counts(uint32_t entry) const {
    const Block block = block_of(entry);
    __builtin_prefetch(block.count_place(block.size / 4));
    __builtin_prefetch(block.count_place(block.size - 1));
  }

  // An entry made by lone() must then be reported to count_lone().
  static bool fits_lone(uint64_t count) { return count <= kMostLone; }
  static uint32_t lone(uint8_t byte, uint32_t count) { return count << 9 | byte << 1 | 1; }
  void count_lone(uint64_t entries) { totals_->successors += entries; }

  // Of an entry without a block.
  static Observed observe_lone(uint32_t entry, uint8_t byte) {
    const uint32_t count = entry >> 9;
    return {holds_lone(entry, byte) ? count : 0, static_cast<uint16_t>(entry % 2), count == 1,
            static_cast<float>(count)};
  }
  Observed observe_block(uint32_t entry, uint8_t byte) const {
    const Block block = block_of(entry);
    const uint32_t place = block.find(byte);
    return {block.count_at(place) & -static_cast<uint32_t>(place < block.size),
            static_cast<uint16_t>(block.size), static_cast<uint16_t>(block.singles),
            static_cast<float>(static_cast<int64_t>(block.total))};
  }
  Observed observe(uint32_t entry, uint8_t byte) const {
    return has_block(entry) ? observe_block(entry, byte) : observe_lone(entry, byte);
  }

  uint32_t size_of(uint32_t entry) const {
    return has_block(entry) ? block_of(entry).size : entry % 2;
  }

  // Calls visit(byte, count) for each successor, in the order of their bytes.
  template <class Visit>
  void for_each(uint32_t entry, Visit visit) const {
    if (entry % 2 == 1) return visit(static_cast<uint8_t>(entry >> 1), entry >> 9);
    if (entry == 0) return;
    const Block block = block_of(entry);
    for (uint32_t i = 0; i < block.size; ++i) visit(block.bytes()[i], block.count_at(i));
  }
  std::span<Successor> read(uint32_t entry, SuccessorBuffer& buffer) const {
    size_t size = 0;
    for_each(entry, [&](uint8_t byte, uint32_t count) { buffer[size++] = {byte, count}; });
    return {buffer.data(), size};
  }

  // The two quick ways to add to a count, which move nothing. The first returns what to add to the
  // entry, or 0 if it cannot be used. The second returns whether it could.
  static uint32_t lone_increase(uint32_t entry, uint8_t byte, uint32_t count) {
    const bool fits = holds_lone(entry, byte) & fits_lone(uint64_t{entry >> 9} + count);
    return count << 9 & -static_cast<uint32_t>(fits);
  }
  bool add_in_block(uint32_t entry, uint8_t byte, uint32_t count) {
    const Block block = block_of(entry);
    const uint32_t place = block.find(byte), before = block.count_at(place);
    const bool fits =
        (place < block.size) & ((block.width == 1 ? block.total : before) + count <= block.mask());
    const uint32_t added = count & -static_cast<uint32_t>(fits);
    store_as(block.count_place(place), load_as<uint32_t>(block.count_place(place)) + added);
    store_as(block.start,
             header_of(block.total + added, block.singles - (fits & (before == 1)), block.size));
    return fits;
  }

  // The general way, for an entry that is not 0. Returns the new entry, and sets `is_new` if the
  // byte was no successor yet.
  uint32_t add(uint32_t entry, uint8_t byte, uint32_t count, bool& is_new);
  // Returns the entry that replaces `entry`. The successors must be in the order of their bytes,
  // and have no count of 0.
  uint32_t replace(uint32_t entry, std::span<const Successor> successors);
  // The same for some of its own successors, with counts no higher, at the start of its own block.
  // The caller must then pack the pool, and give the new totals.
  uint32_t shrink(uint32_t entry, std::span<const Successor> successors);
  void set_totals(const SuccessorTotals& totals) { *totals_ = totals; }

  // Of an entry's block; 0 if it has none.
  uint32_t units_of(uint32_t entry) const;
  static uint32_t units_of_class(uint32_t size_class) { return kUnits[size_class]; }
  // Whether an entry is as replace() would have written it.
  bool is_sound(uint32_t entry) const;

 private:
  static constexpr uint32_t kMostLone = (1 << 23) - 1;
  static constexpr uint32_t kHeaderBytes = 8;
  // Of a block of each size class.
  static constexpr std::array<uint8_t, 32> kUnits = {0,  1,  2,  3,  4,  6,  8,
                                                     12, 16, 24, 32, 48, 64, 81};

  struct Block {
    std::byte* start;
    uint64_t total;
    uint32_t singles;
    uint32_t size;
    uint32_t width;  // of a count

    const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(start + kHeaderBytes); }
    uint32_t mask() const { return ~0U >> (32 - 8 * width); }
    std::byte* count_place(uint32_t place) const {
      return start + kHeaderBytes + size + place * width;
    }
    // May read past the block, as Region allows.
    uint32_t count_at(uint32_t place) const {
      return load_as<uint32_t>(count_place(place)) & mask();
    }
    // The byte's place, or `size`. Compares the first 16 without a branch, 8 in a word.
    uint32_t find(uint8_t byte) const {
      const auto place_in_word = [&](uint32_t first) {
        constexpr uint64_t kOnes = 0x0101010101010101;
        const uint64_t word = load_as<uint64_t>(start + kHeaderBytes + first) ^ byte * kOnes;
        const uint64_t zeros = ((word - kOnes) & ~word) >> 7 & kOnes;  // the lowest is right
        return static_cast<uint32_t>(__builtin_ctzll(zeros | 1ULL << 63) + 1) / 8;
      };
      const uint32_t low = place_in_word(0);
      const uint32_t place = low + (place_in_word(8) & -(low / 8));
      if ((place < 16) | (size <= 16)) [[likely]]
        return std::min(place, size);
      const auto* const found = static_cast<const uint8_t*>(std::memchr(bytes(), byte, size));
      return found == nullptr ? size : found - bytes();
    }
  };

  static bool holds_lone(uint32_t entry, uint8_t byte) { return (entry & 511) == 2U * byte + 1; }
  static uint64_t header_of(uint64_t total, uint64_t singles, uint64_t size) {
    return total << 18 | singles << 9 | size;
  }
  static Block block_with(std::byte* start, uint64_t header) {
    const uint64_t total = header >> 18;
    return {start, total, static_cast<uint32_t>(header >> 9 & 511),
            static_cast<uint32_t>(header & 511), total > 255 ? 4U : 1U};
  }
  Block block_of(uint32_t entry) const {
    auto* const start = const_cast<std::byte*>(pool_.at(entry / 2, 1));
    const Block block = block_with(start, load_as<uint64_t>(start));
    if (block.size > (Region::kReach - 2 * kHeaderBytes) / 5) [[unlikely]]
      pool_.at(entry / 2, std::min<uint64_t>(82, pool_.units() - entry / 2));
    return block;
  }
  bool insert_in_place(const Block& block, Successor successor);
  uint32_t add_second(Successor first, Successor second);
  static Block shape_of(std::span<const Successor> successors);
  static uint32_t size_class_of(const Block& block);
  uint32_t write(uint64_t index, Block block, std::span<const Successor> successors);

  Pool pool_;
  Cell<SuccessorTotals> totals_;
};

}  // namespace catena
