#include "store/records/context_table.h"

#include <algorithm>
#include <array>
#include <memory>

#include "store/error.h"

namespace catena {
namespace {

constexpr uint64_t kLeastCapacity = 8;
// A table of this many slots or more grows by an eighth, and bit by bit. A smaller one doubles.
constexpr uint64_t kLarge = 1 << 12;
// While it grows, each so many insertions move so many slots.
constexpr uint64_t kInsertionsPerMove = 16, kSlotsPerMove = 1024;

bool is_full(uint64_t size, uint64_t capacity) { return 6 * size > 5 * capacity; }
uint64_t capacity_for(uint64_t size) { return std::max(size * 4 / 3, kLeastCapacity); }

// Calls work(stride), with a constant for the strides of the default order.
template <class Work>
[[gnu::always_inline]] inline auto with_stride(uint32_t stride, Work work) {
  if (stride == 12) return work(std::integral_constant<uint64_t, 12>{});
  if (stride == 9) return work(std::integral_constant<uint64_t, 9>{});
  if (stride == 8) return work(std::integral_constant<uint64_t, 8>{});
  return work(uint64_t{stride});
}

// A slot has 8 to 20 bytes. Words that overlap take less time than a call to memcpy.
[[gnu::always_inline]] inline void copy_slot(std::byte* to, const std::byte* from,
                                             uint64_t stride) {
  const auto first = load_as<uint64_t>(from), last = load_as<uint64_t>(from + stride - 8);
  if (stride > 16) store_as(to + 8, load_as<uint64_t>(from + 8));
  store_as(to, first);
  store_as(to + stride - 8, last);
}

}  // namespace

ContextTable::ContextTable(Region& region, uint32_t length)
    : region_(&region),
      length_(length),
      stride_(sizeof(uint32_t) + std::max(length, 4U)),
      half_bits_(4 * std::min(length, 8U)),
      first_factor_(length == 0 ? 0 : kFirst << (64 - 2 * half_bits_)),
      hash_mask_(length == 0 ? 0 : ~0ULL << (64 - 2 * half_bits_)),
      older_mask_(last_bytes(~ContextBytes{0}, length) >> 64) {
  if (region.size() > 0) header_ = load_as<Header>(region.at(0));
}

void ContextTable::create() {
  header_ = {0, kLeastCapacity, 0, 0};
  region_->resize(offset_of(kLeastCapacity + kProbe));
  save_header();
}

void ContextTable::find_all(std::span<const NGram> ngrams, Key* keys, Place* places) const {
  constexpr size_t kAhead = 32;
  const ContextTable table = *this;  // a copy can stay in registers
  with_stride(stride_, [&](auto stride) {
    std::array<uint64_t, kBatch + kAhead> offsets;
    for (size_t i = 0; i < ngrams.size(); ++i) {
      keys[i] = table.key_of(ngrams[i].context);
      offsets[i] = sizeof(Header) + table.home_of(keys[i].hash) * stride;
    }
    std::fill_n(offsets.begin() + ngrams.size(), kAhead, 0);
    const auto prefetch = [&](size_t i) {
      table.region_->prefetch(offsets[i]);
      table.region_->prefetch(offsets[i] + 63);
    };
    for (size_t i = 0; i < std::min(kAhead, ngrams.size()); ++i) prefetch(i);
    for (size_t i = 0; i < ngrams.size(); ++i) {
      prefetch(i + kAhead);
      places[i] = table.find_from(offsets[i], keys[i], stride);
    }
  });
}

// Contexts of over 8 bytes can share a hash, and are then in rising order of their older bytes.
ContextTable::Place ContextTable::find_long(const Key& key, uint64_t slot) const {
  for (; is_used(slot); ++slot) {
    const Key found = key_at(at(slot));
    if (found == key) return {at(slot), load_as<uint32_t>(at(slot))};
    if (found.hash != key.hash || found.older > key.older) break;
  }
  return {at(slot), 0};
}

// Moves the slots from this one up to the next empty one along by one.
[[gnu::always_inline]] inline std::byte* ContextTable::open_slot(std::byte* slot, uint64_t stride) {
  const uint64_t first = slot - region_->at(0);
  uint64_t end = first;
  for (uint32_t run = 2 * kProbe; run == 2 * kProbe; end += run * stride) {
    const std::byte* const bytes = region_->at(end);
    uint32_t empty = 1 << 2 * kProbe;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 2 * kProbe; ++i)
      empty |= (load_as<uint32_t>(bytes + i * stride) == 0) << i;
    run = __builtin_ctz(empty);
  }
  if (const uint64_t needed = end + (1 + kProbe) * stride; needed > region_->size())
    region_->resize(needed);
  slot = region_->range(first, end - first + stride);
  std::memmove(slot + stride, slot, end - first);
  return slot;
}

ContextTable::Place ContextTable::try_insert(const Key& key, uint32_t entry) {
  return with_stride(stride_, [&](auto stride) {
    const Place place = find_from(sizeof(Header) + home_of(key.hash) * stride, key, stride);
    if (place.entry != 0) return place;
    std::byte* const slot = open_slot(place.slot, stride);
    store_as(slot + stride - 8, key.hash);
    store_as(slot, entry);
    if (stride > 12) std::memcpy(slot + 4, &key.older, stride - 12);
    store_as(region_->at(0), ++header_.size);
    if (header_.unmoved > 0 ? header_.size % kInsertionsPerMove == 0
                            : is_full(header_.size, header_.capacity))
      grow();
    return Place{nullptr, 0};
  });
}

void ContextTable::grow() {
  const bool large = header_.capacity >= kLarge;
  if (header_.unmoved == 0) begin_growing(header_.capacity + header_.capacity / (large ? 8 : 1));
  large ? grow_by(kSlotsPerMove) : finish_growing();
  save_header();
}

void ContextTable::reserve(uint64_t contexts) {
  finish_growing();
  if (!is_full(contexts, header_.capacity)) return;
  begin_growing(capacity_for(contexts));
  finish_growing();
}

void ContextTable::begin_growing(uint64_t capacity) {
  region_->resize(std::max(region_->size(), offset_of(capacity + kProbe)));
  header_ = {header_.size, capacity, header_.capacity, header_.capacity};
}

void ContextTable::finish_growing() {
  while (header_.unmoved > 0) grow_by(kSlotsPerMove);
  save_header();
}

// Takes out the contexts of the last `slots` old homes that are unmoved, and puts them back by
// their new homes. None lands before where it was.
[[gnu::always_inline]] inline void ContextTable::move_slots(uint64_t slots, uint64_t stride) {
  const uint64_t high = header_.unmoved, low = high - std::min(high, slots);
  const auto skip_homes_below = [&](uint64_t home, uint64_t slot) {
    while (is_used(slot) && scaled(hash_at(at(slot)), header_.old_capacity) < home) ++slot;
    return slot;
  };
  const uint64_t first = skip_homes_below(low, low);
  const uint64_t end = skip_homes_below(high, std::max(first, high));

  const uint64_t bytes = (end - first) * stride;
  const auto taken = std::make_unique_for_overwrite<std::byte[]>(bytes + stride);
  std::byte* taken_end = taken.get();
  std::byte* const source = at(first, end);
  for (const std::byte* slot = source; slot < source + bytes; slot += stride) {
    copy_slot(taken_end, slot, stride);
    taken_end += load_as<uint32_t>(slot) != 0 ? stride : 0;
  }
  std::memset(source, 0, bytes);
  header_.unmoved = low;
  if (taken_end == taken.get()) return;

  // The contexts that were moved before these all lie at or after `limit`.
  const uint64_t capacity = header_.capacity, mask = hash_mask_;
  const uint64_t limit = static_cast<unsigned __int128>(high) * capacity / header_.old_capacity;
  const uint64_t start = std::max(first, home_of(hash_at(taken.get())));
  std::byte* const target = at(start, std::max(start, limit));
  const std::byte* slot = taken.get();
  for (uint64_t next = start; slot < taken_end; slot += stride, ++next) {
    next = std::max(next, scaled(load_as<uint64_t>(slot + stride - 8) & mask, capacity));
    if (next >= limit) break;
    copy_slot(target + (next - start) * stride, slot, stride);
  }
  for (; slot < taken_end; slot += stride)
    copy_slot(open_slot(find(key_at(slot)).slot, stride), slot, stride);
}

void ContextTable::grow_by(uint64_t slots) {
  with_stride(stride_, [&](auto stride) { move_slots(slots, stride); });
}

// No home moves towards the end, so no context lands on one that is yet to be read.
void ContextTable::pack(const std::function<uint32_t(uint32_t)>& change) {
  const uint64_t capacity = std::min(header_.capacity, capacity_for(header_.size));
  uint64_t next = 0;
  walk_slots(
      [&](std::byte* slot) {
        store_as(slot, change(load_as<uint32_t>(slot)));
        const uint64_t place = std::max(next, scaled(hash_at(slot), capacity));
        std::byte* const gap = at(next, place + 1);
        std::memset(gap, 0, (place - next) * stride_);
        copy_slot(gap + (place - next) * stride_, slot, stride_);
        next = place + 1;
      },
      [](uint32_t) {});
  region_->resize(offset_of(next));
  region_->resize(offset_of(std::max(next, capacity) + kProbe));
  header_ = {header_.size, capacity, 0, 0};
  save_header();
}

void ContextTable::check() const {
  const auto require = [&](bool holds) {
    if (!holds) throw CorruptData("the table of contexts of {} bytes is out of order", length_);
  };
  require(region_->size() >= offset_of(kProbe) && header_.capacity <= slots() - kProbe &&
          header_.unmoved <= header_.old_capacity && header_.old_capacity <= header_.capacity);
  uint64_t used = 0, run_start = 0;
  Key before{};
  for (uint64_t slot = 0, all = slots(); slot < all; ++slot) {
    const Key key = key_at(at(slot));
    if (!is_used(slot)) {
      require(key.hash == 0);
      run_start = slot + 1;
      continue;
    }
    const uint64_t home = home_of(key.hash);
    require(home >= run_start && home <= slot && slot + kProbe < all &&
            (used++ == 0 || key.hash < before.hash ||
             (key.hash == before.hash && key.older > before.older)));
    before = key;
  }
  require(used == header_.size);
}

}  // namespace catena
