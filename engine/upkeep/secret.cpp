#include "engine/upkeep/secret.h"

#include <algorithm>

namespace catena {
namespace {

constexpr size_t kUncountedCharacters = 4;
constexpr uint64_t kCommonFactor = 4;

std::vector<std::string_view> parts_by_length(const Model& model, std::string_view text) {
  std::vector<size_t> cuts{0};
  while (cuts.back() < text.size())
    cuts.push_back(cuts.back() +
                   (model.settings().bytes ? 1 : first_character(text.substr(cuts.back())).size));
  const size_t step = std::min(kUncountedCharacters, cuts.size() - 1);
  std::vector<std::string_view> parts;
  for (size_t i = 0; i + step < cuts.size(); ++i)
    parts.push_back(text.substr(cuts[i], cuts[i + step] - cuts[i]));
  return parts;
}

// The secret occurs no more often than its rarest part. A part is distinctive unless it occurs
// several times as often as that; a single byte only if it occurs nowhere else.
std::vector<std::string_view> parts_by_count(const CountTrie& counts, std::string_view text) {
  const auto count_of = [&](std::string_view part) -> uint64_t {
    const CountNode* node = counts.find(part);
    return node != nullptr ? node->count : 0;
  };
  const size_t longest = std::min<size_t>(counts.order() + 1, text.size());
  uint64_t rarest = UINT64_MAX;
  for (size_t at = 0; at + longest <= text.size(); ++at) {
    // Some may be gone already, by an earlier forgetting or for the budget.
    if (const uint64_t count = count_of(text.substr(at, longest)); count > 0)
      rarest = std::min(rarest, count);
  }
  if (rarest == UINT64_MAX) rarest = 0;

  std::vector<std::string_view> parts;
  for (size_t at = 0; at < text.size(); ++at) {
    for (size_t size = 1; size <= std::min(longest, text.size() - at); ++size) {
      const uint64_t factor = size == 1 ? std::ranges::count(text, text[at]) : kCommonFactor;
      if (count_of(text.substr(at, size)) > factor * rarest) continue;
      parts.push_back(text.substr(at, size));
      break;
    }
  }
  return parts;
}

}  // namespace

bool is_uncounted(const CountTrie& counts, std::string_view text) {
  const size_t longest = std::min<size_t>(counts.order() + 1, text.size());
  for (size_t at = 0; counts.order() > 0 && at + longest <= text.size(); ++at)
    if (counts.find(text.substr(at, longest)) == nullptr) return true;
  return false;
}

Secret::Secret(const Model& model, std::string_view text) : text_(text) {
  const CountTrie& counts = model.records().counts;
  for (const std::string_view part :
       counts.order() > 0 ? parts_by_count(counts, text) : parts_by_length(model, text)) {
    parts_.insert(part);
    lengths_.insert(part.size());
  }
}

bool Secret::ends_with_distinctive_part(std::string_view text) const {
  return std::ranges::any_of(lengths_, [&](size_t length) {
    return length <= text.size() && parts_.contains(text.substr(text.size() - length));
  });
}

bool Secret::has_distinctive_part(std::string_view text) const {
  for (; !text.empty(); text.remove_suffix(1))
    if (ends_with_distinctive_part(text)) return true;
  return false;
}

std::vector<uint32_t> Secret::ends_of(std::string_view text) const {
  std::vector<uint32_t> places;
  for (size_t at = 0; (at = text_.find(text.back(), at) + 1) > 0 && at < text_.size();) {
    const std::string_view before = text_.substr(0, at);
    if (before.ends_with(text) || text.ends_with(before)) places.push_back(at);
  }
  return places;
}

std::vector<uint32_t> Secret::beginnings_of(std::string_view text) const {
  std::vector<uint32_t> places;
  for (size_t at = 0; (at = text_.find(text.front(), at + 1)) != text_.npos;) {
    const std::string_view after = text_.substr(at);
    if (after.starts_with(text) || text.starts_with(after)) places.push_back(at);
  }
  return places;
}

}  // namespace catena
