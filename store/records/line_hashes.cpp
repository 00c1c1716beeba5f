#include "store/records/line_hashes.h"

#include <algorithm>
#include <bit>

#include "store/error.h"

namespace catena {

uint64_t LineHashes::find(uint64_t trigram) const {
  if (index_.size() == 0) return 0;
  const uint64_t last = index_[slot_of(trigram)];
  return last > 0 && trigram_at(last) == trigram ? last : 0;
}

void LineHashes::append(std::span<const Hash> context, std::span<const Hash> lines) {
  bool goes_on = !context.empty() && context.size() <= size();
  for (size_t i = 0; goes_on && i < context.size(); ++i)
    goes_on = hashes_[size() - context.size() + i] == context[i];
  if (!goes_on) {
    push_back(kEnd);
    for (const Hash hash : context) push_back(hash);
  }
  for (const Hash hash : lines) push_back(hash);
}

void LineHashes::push_back(Hash hash) {
  hashes_.resize(size() + 1);
  hashes_[size() - 1] = hash;
}

void LineHashes::update_index(uint64_t size) {
  if (size == indexed_size()) return;
  if (const uint64_t slots = std::bit_ceil(std::max<uint64_t>(size / 2, 1024));
      index_.size() != 1 + slots) {
    index_.resize(0);
    index_.resize(1 + slots);
  }
  const uint64_t first = index_[0];
  uint64_t lines = 0;  // of the present text; exact up to kDenseLines
  for (uint64_t at = first - std::min(first, kDenseLines); at < size; ++at) {
    lines = hashes_[at] == kEnd ? 0 : lines + 1;
    if (at < first || lines < 3) continue;
    const uint64_t key = trigram_at(at);
    if (lines <= kDenseLines || is_sampled(key)) index_[slot_of(key)] = at;
  }
  index_[0] = size;
}

void LineHashes::trim_and_index(uint64_t memory) {
  if (size() > most_lines(memory) / 2) {
    const uint64_t dropped = size() - most_lines(memory) / 8 * 3;
    for (uint64_t at = dropped; at < size(); ++at) hashes_[at - dropped] = hashes_[at];
    hashes_.resize(size() - dropped);
    index_.resize(0);
  }
  update_index(size());
}

void LineHashes::check() const {
  bool sound =
      index_.size() == 0 || (std::has_single_bit(index_.size() - 1) && index_[0] <= size());
  for (uint64_t slot = 1; sound && slot < index_.size(); ++slot)
    sound = index_[slot] == 0 || (index_[slot] >= 2 && index_[slot] < index_[0]);
  if (!sound) throw CorruptData("the index of the lines learned is wrong");
}

}  // namespace catena
