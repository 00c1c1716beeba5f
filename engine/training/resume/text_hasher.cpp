#include "engine/training/resume/text_hasher.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <new>

namespace catena {

void TextHasher::Free::operator()(XXH3_state_s* state) const { XXH3_freeState(state); }

TextHasher::TextHasher() : state_(XXH3_createState()) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

uint64_t TextHasher::next_round_length() const {
  const uint64_t step = std::max<uint64_t>(std::bit_floor(length()) / 64, 64);
  return std::min(std::bit_ceil(length() + 1), length() / step * step + step);
}

void TextHasher::add(std::string_view piece) {
  if (!piece.ends_with('\r')) return hash(piece);
  TextHasher folded;
  hash(piece.substr(0, piece.size() - 1));
  XXH3_copyState(folded.state_.get(), state_.get());
  folded.so_far_ = so_far_;
  folded.hash("\n");
  after_line_feed_ = folded.fingerprint(0);
  hash("\r");
}

void TextHasher::hash(std::string_view piece) {
  while (!piece.empty()) {
    const uint64_t round = next_round_length();
    const size_t size = std::min<uint64_t>(piece.size(), round - length());
    XXH3_64bits_update(state_.get(), piece.data(), size);
    piece.remove_prefix(size);
    so_far_.length += size;
    if (length() < round) continue;
    so_far_.prefix_digest = XXH3_64bits_digest(state_.get());
    if (length() <= kStartBytes) so_far_.start_digest = so_far_.prefix_digest;
  }
}

Fingerprint TextHasher::fingerprint(uint32_t passes) const {
  Fingerprint whole = so_far_;
  whole.digest = XXH3_64bits_digest(state_.get());
  whole.passes = passes;
  return whole;
}

std::optional<Fingerprint> TextHasher::fingerprint_after_line_feed(uint32_t passes) const {
  if (length() == 0 || after_line_feed_.length != length()) return std::nullopt;
  Fingerprint folded = after_line_feed_;
  folded.passes = passes;
  folded.alias = true;
  return folded;
}

}  // namespace catena
