#include "engine/training/resume/ledger.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <new>

namespace catena {
namespace {

constexpr uint64_t kHeadBytes = 64;

}  // namespace

void Fingerprint::Free::operator()(XXH3_state_s* state) const { XXH3_freeState(state); }

Fingerprint::Fingerprint() : state_(XXH3_createState()) {
  if (!state_) throw std::bad_alloc();
  XXH3_64bits_reset(state_.get());
}

uint64_t Fingerprint::next_anchor() const { return std::bit_ceil(length() + 1); }

void Fingerprint::add(std::string_view piece) {
  if (!piece.ends_with('\r')) return hash(piece);
  hash(piece.substr(0, piece.size() - 1));
  Fingerprint folded;
  XXH3_copyState(folded.state_.get(), state_.get());
  folded.mark_ = mark_;
  folded.hash("\n");
  folded_ = folded.mark(0);
  hash("\r");
}

void Fingerprint::hash(std::string_view piece) {
  while (!piece.empty()) {
    const size_t size = std::min<uint64_t>(piece.size(), next_anchor() - length());
    XXH3_64bits_update(state_.get(), piece.data(), size);
    piece.remove_prefix(size);
    mark_.length += size;
    if (!std::has_single_bit(length())) continue;
    mark_.anchor = XXH3_64bits_digest(state_.get());
    if (length() <= kHeadBytes) mark_.head = mark_.anchor;
  }
}

Mark Fingerprint::mark(uint32_t passes) const {
  return {length(), XXH3_64bits_digest(state_.get()), mark_.anchor, mark_.head, passes};
}

std::optional<Mark> Fingerprint::mark_after_line_feed(uint32_t passes) const {
  if (folded_.length == 0 || folded_.length != length()) return std::nullopt;
  return Mark{length(), folded_.digest, folded_.anchor, folded_.head, passes, /*alias=*/true};
}

Ledger::Ledger(const Model& model) {
  std::deque<Text> texts;
  std::deque<Head> heads;
  for (const std::string& entry : model.log(kInputsLog)) {
    for (const Mark& mark : decode_marks(entry)) {
      texts.push_back(text_of(mark));
      heads.push_back({mark.head, mark.passes});
      most_passes_ = std::max(most_passes_, mark.passes);
    }
  }
  texts_ = SortedRuns(std::move(texts));
  heads_ = SortedRuns(std::move(heads));
}

void Ledger::add(const Mark& mark) {
  texts_.add(text_of(mark));
  heads_.add({mark.head, mark.passes});
  most_passes_ = std::max(most_passes_, mark.passes);
}

bool Ledger::may_know(std::string_view piece, uint32_t passes) const {
  if (most_passes_ < passes) return false;
  if (piece.size() < kHeadBytes) return true;
  for (size_t size = 1; size <= kHeadBytes; size *= 2) {
    const uint64_t head = XXH3_64bits(piece.data(), size);
    const auto found = heads_.least_from({head, passes});
    if (found && found->head == head) return true;
  }
  return false;
}

bool Ledger::knows(const Mark& mark) const {
  const auto found = texts_.least_from(text_of(mark));
  return found && found->length == mark.length && found->digest == mark.digest;
}

uint64_t Ledger::next_length(const Mark& mark) const {
  const auto found = texts_.least_from({mark.anchor, mark.length + 1, 0, 0});
  return found && found->anchor == mark.anchor ? found->length : UINT64_MAX;
}

}  // namespace catena
