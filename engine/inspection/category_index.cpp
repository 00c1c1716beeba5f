#include "engine/inspection/category_index.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace catena {

CategoryIndex::CategoryIndex(const Vocabulary& vocabulary) : bands_(64) {
  vocabulary.for_each([&](CategoryId id) {
    Band& band = bands_[std::bit_width(uint64_t{vocabulary[id].frequency})];
    band.texts += vocabulary.text(id);
    band.ends.push_back(band.texts.size());
    band.ids.push_back(id);
  });
}

std::vector<CategoryId> CategoryIndex::find(std::string_view text, uint64_t min_frequency,
                                            size_t enough) const {
  std::vector<CategoryId> found;
  const size_t lowest = std::bit_width(min_frequency);
  for (size_t band = bands_.size(); band > lowest && found.size() < enough;)
    bands_[--band].find(text, found);
  return found;
}

void CategoryIndex::Band::find(std::string_view text, std::vector<CategoryId>& found) const {
  auto end = ends.begin();
  for (size_t from = 0; from < texts.size(); from = *end) {
    const void* match = memmem(&texts[from], texts.size() - from, text.data(), text.size());
    if (match == nullptr) return;
    const size_t at = static_cast<const char*>(match) - texts.data();
    end = std::upper_bound(end, ends.end(), at);
    // If it runs over the end of the category, so would any later match in it.
    if (at + text.size() <= *end) found.push_back(ids[end - ends.begin()]);
  }
}

}  // namespace catena
