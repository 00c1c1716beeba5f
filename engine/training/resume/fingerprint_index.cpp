#include "engine/training/resume/fingerprint_index.h"

#include <algorithm>
#include <cmath>

namespace catena {
namespace {

constexpr int kLengthBits = 40;

// The sum lets a length of a terabyte or more carry into the digest's bits.
uint64_t length_key(uint64_t prefix_digest, uint64_t length) {
  return (prefix_digest << kLengthBits) + length;
}

}  // namespace

FingerprintIndex::FingerprintIndex(const Model& model, uint32_t passes) {
  std::deque<uint64_t> digests, lengths;
  model.visit_log(kInputsLog, [&](const std::string& entry) {
    for (const Fingerprint& text : decode_fingerprints(entry)) {
      if (text.passes < passes) continue;
      digests.push_back(text.digest);
      lengths.push_back(length_key(text.prefix_digest, text.length));
    }
  });
  digests_.assign(std::move(digests));
  lengths_.assign(std::move(lengths));
}

void FingerprintIndex::add(const Fingerprint& fingerprint) {
  digests_.insert(fingerprint.digest);
  lengths_.insert(length_key(fingerprint.prefix_digest, fingerprint.length));
}

uint64_t FingerprintIndex::next_length(uint64_t prefix_digest, uint64_t length) const {
  const uint64_t key = length_key(prefix_digest, length);
  const uint64_t more = lengths_.least_from(key) - key;
  return more <= length ? length + more : UINT64_MAX;  // a prefix is at least half of its text
}

void FingerprintIndex::Numbers::assign(std::deque<uint64_t> numbers) {
  merged_ = std::move(numbers);
  std::ranges::sort(merged_);
}

void FingerprintIndex::Numbers::insert(uint64_t number) {
  if (least_from(number) == number) return;
  recent_.insert(std::ranges::lower_bound(recent_, number), number);
  if (recent_.size() < 256 + 8 * std::sqrt(merged_.size())) return;
  merged_.insert(merged_.end(), recent_.begin(), recent_.end());
  std::inplace_merge(merged_.begin(), merged_.end() - recent_.size(), merged_.end());
  recent_.clear();
}

uint64_t FingerprintIndex::Numbers::least_from(uint64_t bound) const {
  const auto least_in = [&](const auto& sorted) {
    const auto found = std::ranges::lower_bound(sorted, bound);
    return found == sorted.end() ? UINT64_MAX : *found;
  };
  return std::min(least_in(merged_), least_in(recent_));
}

}  // namespace catena
