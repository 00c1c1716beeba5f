#include "store/records/successors.h"

#include <algorithm>

namespace catena {

SuccessorPool::Block SuccessorPool::shape_of(std::span<const Successor> successors) {
  uint64_t total = 0, singles = 0;
  for (const Successor& successor : successors) {
    total += successor.count;
    singles += successor.count == 1 ? 1 : 0;
  }
  return block_with(nullptr, header_of(total, singles, successors.size()));
}

// 0 if no block is needed.
uint32_t SuccessorPool::size_class_of(const Block& block) {
  static constexpr auto kClassOfUnits = [] {
    std::array<uint8_t, 82> classes{};
    for (size_t units = 0, size_class = 0; units < classes.size(); ++units)
      classes[units] = size_class += kUnits[size_class] < units ? 1 : 0;
    return classes;
  }();
  if (block.size <= 1 && block.total <= kMostLone) return 0;
  const uint32_t bytes = kHeaderBytes + std::min(block.size, 256U) * (1 + block.width);
  return kClassOfUnits[(bytes + Pool::kUnitBytes - 1) / Pool::kUnitBytes];
}

uint32_t SuccessorPool::units_of(uint32_t entry) const {
  return has_block(entry) ? kUnits[size_class_of(block_of(entry))] : 0;
}

// Returns the entry. Writes the block `index` only if the successors need one.
uint32_t SuccessorPool::write(uint64_t index, Block block, std::span<const Successor> successors) {
  const uint32_t units = kUnits[size_class_of(block)];
  if (successors.empty()) return 0;
  if (units == 0) return lone(successors[0].byte, successors[0].count);
  block.start = pool_.at(index, units);
  std::memset(block.start, 0, units * Pool::kUnitBytes);
  store_as(block.start, header_of(block.total, block.singles, block.size));
  for (uint32_t i = 0; i < block.size; ++i) {
    store_as(block.start + kHeaderBytes + i, successors[i].byte);
    if (block.width == 1) store_as(block.count_place(i), static_cast<uint8_t>(successors[i].count));
    if (block.width == 4) store_as(block.count_place(i), successors[i].count);
  }
  return 2 * index;
}

uint32_t SuccessorPool::shrink(uint32_t entry, std::span<const Successor> successors) {
  return write(entry / 2, shape_of(successors), successors);
}

uint32_t SuccessorPool::replace(uint32_t entry, std::span<const Successor> successors) {
  const Block before = has_block(entry) ? block_of(entry) : Block{nullptr, 0, 0, entry % 2, 1};
  const Block after = shape_of(successors);
  const uint32_t old_class = size_class_of(before), new_class = size_class_of(after);
  uint64_t index = entry / 2;
  if (new_class != old_class) {
    if (new_class != 0) index = pool_.allocate(new_class, kUnits[new_class]);
    if (old_class != 0) pool_.release(entry / 2, old_class, kUnits[old_class]);
  }
  SuccessorTotals& totals = *totals_;
  totals.units += uint64_t{kUnits[new_class]} - kUnits[old_class];
  totals.successors += uint64_t{after.size} - before.size;
  return write(index, after, successors);
}

// The commonest change of shape, done without a buffer. The counts must fit a byte together.
uint32_t SuccessorPool::add_second(Successor first, Successor second) {
  const std::array<Successor, 2> both = {first, second};
  const Successor low = both[second.byte < first.byte], high = both[first.byte < second.byte];
  const uint64_t index = pool_.allocate(1, 1);
  std::byte* const start = pool_.at(index, 1);
  store_as(start, header_of(low.count + high.count, (low.count == 1) + (high.count == 1), 2));
  store_as(start + kHeaderBytes, low.byte | high.byte << 8 | low.count << 16 | high.count << 24);
  SuccessorTotals& totals = *totals_;
  ++totals.successors;
  ++totals.units;
  return 2 * index;
}

// Fails, and changes nothing, if the block would need another size or width.
bool SuccessorPool::insert_in_place(const Block& block, Successor successor) {
  const uint64_t header = header_of(block.total + successor.count,
                                    block.singles + (successor.count == 1), block.size + 1);
  const Block grown = block_with(block.start, header);
  if (grown.width != block.width || size_class_of(grown) != size_class_of(block)) return false;
  uint32_t place = 0;
  for (uint32_t i = 0; i < block.size; ++i) place += block.bytes()[i] < successor.byte ? 1 : 0;

  std::byte* const byte_place = block.start + kHeaderBytes + place;
  std::memmove(grown.count_place(place + 1), block.count_place(place),
               (block.size - place) * block.width);
  std::memmove(byte_place + 1, byte_place, block.count_place(place) - byte_place);
  store_as(byte_place, successor.byte);
  std::byte* const count = grown.count_place(place);
  store_as(count, (load_as<uint32_t>(count) & ~block.mask()) | successor.count);
  store_as(block.start, header);
  ++totals_->successors;
  return true;
}

uint32_t SuccessorPool::add(uint32_t entry, uint8_t byte, uint32_t count, bool& is_new) {
  is_new = true;
  if (entry % 2 == 1 && !holds_lone(entry, byte) && uint64_t{entry >> 9} + count <= UINT8_MAX)
    return add_second({static_cast<uint8_t>(entry >> 1), entry >> 9}, {byte, count});
  if (has_block(entry)) {
    const Block block = block_of(entry);
    if (block.find(byte) == block.size) {
      if (insert_in_place(block, {byte, count})) return entry;
    } else if (add_in_block(entry, byte, count)) {
      is_new = false;
      return entry;
    }
  }
  SuccessorBuffer buffer;
  size_t size = read(entry, buffer).size();
  Successor* const end = buffer.data() + size;
  Successor* const place = std::ranges::lower_bound(buffer.data(), end, byte, {}, &Successor::byte);
  is_new = place == end || place->byte != byte;
  if (is_new) {
    std::shift_right(place, end + 1, 1);
    *place = {byte, count};
    ++size;
  } else {
    place->count += std::min(count, ~place->count);
  }
  return replace(entry, {buffer.data(), size});
}

bool SuccessorPool::is_sound(uint32_t entry) const {
  if (!has_block(entry)) return entry >> 9 != 0;
  const Block block = block_of(entry);
  if (block.size > 256 || size_class_of(block) == 0) return false;
  SuccessorBuffer buffer;
  const std::span<const Successor> successors = read(entry, buffer);
  const Block shape = shape_of(successors);
  return shape.total == block.total && shape.singles == block.singles &&
         !std::ranges::contains(successors, 0U, &Successor::count) &&
         std::ranges::adjacent_find(successors, std::greater_equal{}, &Successor::byte) ==
             successors.end();
}

}  // namespace catena
