#include "engine/inspection/category_index.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/text/utf8.h"

namespace catena {

std::string in_one_case(std::string_view text) {
  std::string folded;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code < 0x80) {
      folded += code >= 'A' && code <= 'Z' ? static_cast<char>(code | 0x20) : text[0];
    } else {
      char bytes[U8_MAX_LENGTH];
      size_t length = 0;
      U8_APPEND_UNSAFE(bytes, length, u_foldCase(code, U_FOLD_CASE_DEFAULT));
      folded.append(bytes, length);
    }
    text.remove_prefix(size);
  }
  return folded;
}

CategoryIndex::CategoryIndex(const Vocabulary& vocabulary) : bands_(64) {
  vocabulary.for_each([&](CategoryId id) {
    Band& band = bands_[std::bit_width(uint64_t{vocabulary[id].frequency})];
    band.texts += in_one_case(vocabulary.text(id));
    band.ends.push_back(band.texts.size());
    band.ids.push_back(id);
  });
}

std::vector<CategoryId> CategoryIndex::find(std::string_view text, uint64_t min_frequency,
                                            size_t enough,
                                            const std::function<bool(CategoryId)>& accept) const {
  // Part of a character cannot be folded, so all categories are then offered.
  const std::string folded = is_utf8(text) ? in_one_case(text) : "";
  std::vector<CategoryId> found;
  const size_t lowest = std::bit_width(min_frequency);
  for (size_t band = bands_.size(); band > lowest && found.size() < enough;)
    bands_[--band].find(folded, [&](CategoryId id) {
      if (accept(id)) found.push_back(id);
    });
  return found;
}

void CategoryIndex::Band::find(std::string_view text,
                               const std::function<void(CategoryId)>& take) const {
  auto end = ends.begin();
  for (size_t from = 0; from < texts.size(); from = *end) {
    const void* match = memmem(&texts[from], texts.size() - from, text.data(), text.size());
    if (match == nullptr) return;
    const size_t at = static_cast<const char*>(match) - texts.data();
    end = std::upper_bound(end, ends.end(), at);
    // If it runs over the end of the category, so would any later match in it.
    if (at + text.size() <= *end) take(ids[end - ends.begin()]);
  }
}

}  // namespace catena
