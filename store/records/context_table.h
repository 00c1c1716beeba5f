#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>

#include "store/files/region.h"

namespace catena {

// Up to 16 bytes of text, with the latest in the lowest 8 bits.
using ContextBytes = unsigned __int128;

constexpr ContextBytes last_bytes(ContextBytes bytes, uint32_t count) {
  return count == 0 ? 0 : bytes & ~ContextBytes{0} >> (128 - 8 * count);
}

// A byte after a context.
struct NGram {
  ContextBytes context;
  uint32_t count;
  uint8_t byte;
};

template <class Number>
Number load_as(const std::byte* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  return number;
}
template <class Number>
void store_as(std::byte* bytes, Number number) {
  std::memcpy(bytes, &number, sizeof number);
}

// A hash table from the contexts of one length to 32-bit entries, none of which is 0.
//
// The hash is invertible, so a slot holds it in place of the context. Slots are probed linearly and
// kept in falling order of hash. So a walk's order depends only on the contents, and the table can
// grow and shrink in place, in one sweep. Growth sweeps from the end to the start, a little with
// each insertion: it needs no second table, and a few insertions change few blocks.
class ContextTable {
 public:
  struct Key {
    uint64_t hash;   // of the last 8 bytes or fewer, in the highest bits
    uint64_t older;  // the bytes before those
    bool operator==(const Key&) const = default;
  };

  // An empty region is an empty table that cannot be used before create().
  ContextTable(Region& region, uint32_t length);
  void create();

  uint32_t length() const { return length_; }
  uint64_t size() const { return header_.size; }
  // What a context takes when the table is emptiest, just after it has grown.
  uint64_t bytes_per_context() const { return (3 * stride_ + 1) / 2; }

  // Of the last length() bytes.
  Key key_of(ContextBytes context) const {
    const uint64_t older = static_cast<uint64_t>(context >> 64) & older_mask_;
    return {fold((static_cast<uint64_t>(context) ^ older * kFirst) * first_factor_) * kSecond,
            older};
  }

  void prefetch(const Key& key) const {
    const uint64_t offset = offset_of(home_of(key.hash));
    region_->prefetch(offset);
    region_->prefetch(offset + 64);
  }

  // Where a context is, or would be put. Valid until the next insertion.
  struct Place {
    std::byte* slot;
    uint32_t entry;  // 0 if the context is absent

    void set(uint32_t new_entry) const { store_as(slot, new_entry); }
  };
  Place find(const Key& key) const { return find_from(offset_of(home_of(key.hash)), key, stride_); }
  // The same for the contexts of many n-grams, whose cache misses then overlap. Writes their keys
  // too.
  static constexpr size_t kBatch = 512;
  void find_all(std::span<const NGram> ngrams, Key* keys, Place* places) const;
  // Adds a context with its entry, and returns an entry of 0. If the context is present, changes
  // nothing and returns its place.
  Place try_insert(const Key& key, uint32_t entry);

  // Makes room for `contexts` in all. Inserting in the order of a walk is slow without it.
  void reserve(uint64_t contexts);

  // Calls visit(context, entry) for the first `most` contexts, and ahead(entry) some way before.
  template <class Visit, class Ahead>
  void walk(Visit visit, Ahead ahead, uint64_t most) const {
    walk_slots(
        [&](const std::byte* slot) { visit(context_of(key_at(slot)), load_as<uint32_t>(slot)); },
        ahead, most);
  }
  // The same, but visit() returns the context's new entry, or 0 to remove it. The table cannot be
  // used again before pack().
  template <class Visit, class Ahead>
  void edit(Visit visit, Ahead ahead) {
    finish_growing();
    walk_slots(
        [&](std::byte* slot) {
          const uint32_t entry = visit(context_of(key_at(slot)), load_as<uint32_t>(slot));
          store_as(slot, entry);
          header_.size -= entry == 0 ? 1 : 0;
        },
        ahead);
  }
  // Shrinks the table to suit its size, and passes each entry through `change`.
  void pack(const std::function<uint32_t(uint32_t)>& change);

  // Throws CorruptData unless every context can be found, and only once.
  void check() const;

 private:
  // The start of the region. Slots follow: an entry, the key's older bytes, then its hash.
  struct Header {
    uint64_t size;
    uint64_t capacity;      // the slots that hashes are spread over; a few more take the overflow
    uint64_t old_capacity;  // before the latest growth
    uint64_t unmoved;       // growth has yet to move the contexts whose old home is below this
  };
  static constexpr uint32_t kProbe = 4;  // slots; the table ends in at least so many empty ones
  static constexpr uint64_t kFirst = 0x9e3779b97f4a7c15, kSecond = 0xd1342543de82ef95;

  static constexpr uint64_t inverse(uint64_t odd) {
    uint64_t result = odd;
    for (int step = 0; step < 5; ++step) result *= 2 - odd * result;  // Newton's method
    return result;
  }
  static uint64_t scaled(uint64_t hash, uint64_t capacity) {
    return static_cast<unsigned __int128>(~hash) * capacity >> 64;
  }
  // Its own inverse.
  uint64_t fold(uint64_t bits) const { return bits ^ (bits >> half_bits_ & hash_mask_); }

  ContextBytes context_of(const Key& key) const {
    constexpr uint64_t kUndoFirst = inverse(kFirst), kUndoSecond = inverse(kSecond);
    const uint64_t mixed = fold(key.hash * kUndoSecond) * kUndoFirst >> (-2 * half_bits_ & 63);
    return ContextBytes{key.older} << 64 | (mixed ^ key.older * kFirst);
  }
  uint64_t home_of(uint64_t hash) const {
    const bool moved =
        header_.unmoved == 0 || scaled(hash, header_.old_capacity) >= header_.unmoved;
    return scaled(hash, moved ? header_.capacity : header_.old_capacity);
  }

  uint64_t offset_of(uint64_t slot) const { return sizeof(Header) + slot * stride_; }
  uint64_t slots() const { return (region_->size() - sizeof(Header)) / stride_; }
  std::byte* at(uint64_t slot) const { return region_->at(offset_of(slot)); }
  std::byte* at(uint64_t first, uint64_t end) const {
    return region_->range(offset_of(first), (end - first) * stride_);
  }
  uint64_t hash_at(const std::byte* slot) const {
    return load_as<uint64_t>(slot + stride_ - 8) & hash_mask_;
  }
  Key key_at(const std::byte* slot) const {
    return {hash_at(slot), load_as<uint64_t>(slot + 4) & older_mask_};
  }
  bool is_used(uint64_t slot) const { return load_as<uint32_t>(at(slot)) != 0; }

  // Gathers the used slots of a stretch first, so that empty ones cost no wrong guesses.
  template <class Visit, class Ahead>
  void walk_slots(Visit visit, Ahead ahead, uint64_t most = UINT64_MAX) const {
    constexpr uint64_t kStretch = 128;
    std::byte* used[kStretch];
    for (uint64_t first = 0, all = slots(); first < all && most > 0; first += kStretch) {
      const uint64_t end = std::min(first + kStretch, all);
      size_t count = 0;
      for (std::byte *slot = at(first, end), *last = slot + (end - first) * stride_; slot < last;
           slot += stride_) {
        used[count] = slot;
        count += load_as<uint32_t>(slot) != 0 ? 1 : 0;
        ahead(load_as<uint32_t>(slot));
      }
      count = std::min(count, most);
      most -= count;
      for (size_t i = 0; i < count; ++i) visit(used[i]);
    }
  }

  // Counts the slots to pass instead of testing each, since their number cannot be guessed.
  // `stride` is stride_, which a caller may know as a constant.
  [[gnu::always_inline]] Place find_from(uint64_t offset, const Key& key, uint64_t stride) const {
    const uint64_t bar = key.hash | ~hash_mask_;
    std::byte* slot = nullptr;
    for (uint64_t passed = kProbe; passed == kProbe; offset += kProbe * stride) {
      slot = region_->at(offset);
      passed = 0;
#pragma GCC unroll 4
      for (uint32_t i = 1; i <= kProbe; ++i)
        passed += load_as<uint64_t>(slot + i * stride - 8) > bar;
      slot += passed * stride;
    }
    if (stride > 12) [[unlikely]]
      return find_long(key, index_of(slot));
    const bool found = (load_as<uint64_t>(slot + stride - 8) & hash_mask_) == key.hash;
    return {slot, load_as<uint32_t>(slot) & -static_cast<uint32_t>(found)};
  }
  Place find_long(const Key& key, uint64_t slot) const;
  uint64_t index_of(const std::byte* slot) const { return (slot - at(0)) / stride_; }
  std::byte* open_slot(std::byte* slot, uint64_t stride);
  void move_slots(uint64_t slots, uint64_t stride);
  void grow();
  void begin_growing(uint64_t capacity);
  void grow_by(uint64_t slots);
  void finish_growing();
  void save_header() { store_as(region_->at(0), header_); }

  Region* region_;
  uint32_t length_;
  uint32_t stride_;     // the bytes of a slot
  uint32_t half_bits_;  // half the bits of a hash
  uint64_t first_factor_;
  uint64_t hash_mask_;
  uint64_t older_mask_;
  Header header_{};  // a copy, for speed
};

}  // namespace catena
