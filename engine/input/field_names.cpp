#include "engine/input/field_names.h"

#include <algorithm>
#include <format>

#include "engine/text/ascii.h"
#include "engine/text/unicode.h"

namespace catena {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](signed char byte) { return byte >= 0; });
}

}  // namespace

std::string folded_name(std::string_view name) {
  std::string folded(ascii::trimmed(tasks::case_folded(name)));
  // In Turkish, İ and I are the capitals of i and ı.
  for (const std::string_view turkish : {"i\u0307", "ı"}) {
    for (size_t at = 0; (at = folded.find(turkish, at)) != std::string::npos;)
      folded.replace(at, turkish.size(), "i");
  }
  return folded;
}

bool same_name(std::string_view left, std::string_view right) {
  if (ascii::equal_ignoring_case(left, right)) return true;
  return !(is_ascii(left) && is_ascii(right)) && folded_name(left) == folded_name(right);
}

std::string listed(const std::vector<std::string_view>& names) {
  constexpr size_t kNames = 12, kBytes = 40;
  std::string list;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i >= kNames && i + 1 < names.size()) continue;
    const std::string_view shown = names[i].substr(0, std::min(kBytes, names[i].find('\0')));
    list += std::format("{}\"{}{}\"", i == 0 ? "" : (i > kNames ? " ... " : ", "), shown,
                        shown.size() < names[i].size() ? "..." : "");
  }
  return list;
}

}  // namespace catena
