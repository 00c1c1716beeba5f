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

Ledger::Ledger(const Model& model) {
  for (const std::string& entry : model.log(kInputsLog))
    for (const Mark& mark : decode_marks(entry)) add(mark);
}

void Ledger::add(const Mark& mark) {
  const auto raise = [&](uint32_t& passes) { passes = std::max(passes, mark.passes); };
  raise(most_passes_);
  raise(passes_by_head_[mark.head]);
  for (auto [at, end] = by_anchor_.equal_range(mark.anchor); at != end; ++at) {
    Mark& known = at->second;
    if (known.length == mark.length && known.digest == mark.digest) return raise(known.passes);
  }
  by_anchor_.emplace(mark.anchor, mark);
}

bool Ledger::may_know(std::string_view piece, uint32_t passes) const {
  if (most_passes_ < passes) return false;
  if (piece.size() < kHeadBytes) return true;
  for (size_t size = 1; size <= kHeadBytes; size *= 2) {
    const auto found = passes_by_head_.find(XXH3_64bits(piece.data(), size));
    if (found != passes_by_head_.end() && found->second >= passes) return true;
  }
  return false;
}

void Ledger::find(uint64_t anchor, uint32_t passes, std::vector<Mark>& marks) const {
  for (auto [at, end] = by_anchor_.equal_range(anchor); at != end; ++at)
    if (at->second.passes >= passes) marks.push_back(at->second);
}

}  // namespace catena
