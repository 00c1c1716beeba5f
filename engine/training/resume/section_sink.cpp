#include "engine/training/resume/section_sink.h"

#include <algorithm>
#include <bit>

namespace catena {

// The digest is looked up at each round length, and at each length where a text with the same
// prefix digest ends.
void Section::follow(std::string_view piece,
                     std::initializer_list<const FingerprintIndex*> indexes) {
  const auto next_length = [&](uint64_t prefix_digest) {
    uint64_t next = UINT64_MAX;
    for (const FingerprintIndex* index : indexes)
      next = std::min(next, index->next_length(prefix_digest, hasher.length() + 1));
    return next;
  };
  while (!piece.empty()) {
    const std::string_view part = piece.substr(0, next_look_ - hasher.length());
    hasher.add(part);
    piece.remove_prefix(part.size());
    if (hasher.length() < next_look_) return;

    const Fingerprint here = hasher.fingerprint(0);
    for (const FingerprintIndex* index : indexes)
      if (index->contains(here.digest)) known = here;
    if (std::has_single_bit(here.length)) power_of_two_digest_ = here.digest;
    if (std::has_single_bit(here.length) || here.length == next_by_power_of_two_)
      next_by_power_of_two_ = next_length(power_of_two_digest_);
    next_look_ = std::min(hasher.next_round_length(), next_by_power_of_two_);
    if (here.prefix_digest != power_of_two_digest_)
      next_look_ = std::min(next_look_, next_length(here.prefix_digest));
  }
}

std::vector<Fingerprint> Section::fingerprints(uint32_t pass, const InputOptions& options) const {
  // A log may be caught between the two bytes of a line's end.
  const std::optional<Fingerprint> folded = hasher.fingerprint_after_line_feed(pass);
  if (folded && !options.bytes) return {hasher.fingerprint(pass), *folded};
  return {hasher.fingerprint(pass)};
}

uint16_t month_number(const std::string& month, const InputOptions& options) {
  if (options.date_field.empty() || month.empty()) return 0;
  return 12 * std::stoi(month) + std::stoi(month.substr(month.size() - 2));
}

std::vector<Fingerprint>::iterator find_in_bookmark(std::vector<Fingerprint>& bookmark,
                                                    const Fingerprint& text, uint32_t pass,
                                                    uint16_t month) {
  return std::ranges::find_if(bookmark, [&](const Fingerprint& other) {
    return other.digest == text.digest && other.passes == pass && other.may_be_of(month);
  });
}

void SectionSink::begin_document(const Document& document) {
  if (document.origin != document_.origin) end_file();
  document_ = document;
  section_ = nullptr;
}

void SectionSink::text(std::string_view piece) {
  if (piece.empty()) return;
  if (section_ == nullptr) {
    const auto [at, is_new] = sections_.try_emplace(document_.month);
    section_ = &at->second;
    is_new ? begin_section(*section_, piece) : separate(*section_);
    if (!is_new || sections_.size() > 1) take_undated(kSeparator);
  }
  take_undated(piece);
  take(*section_, piece);
}

void SectionSink::end_file() {
  for (auto& [month, section] : sections_) end_section(month, section);
  sections_.clear();
  section_ = nullptr;
}

}  // namespace catena
