#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/records/vocabulary.h"

namespace catena {

// A copy of the categories' texts, for whoever searches them often. They lie end to end, in bands
// of like frequency, so a common text is found in the first bands and a rare one by a quick scan.
class CategoryIndex {
 public:
  // Reads the whole vocabulary.
  explicit CategoryIndex(const Vocabulary& vocabulary);

  // Categories that contain `text`, in no order. Among them are the `enough` most frequent of those
  // with at least `min_frequency`.
  std::vector<CategoryId> find(std::string_view text, uint64_t min_frequency, size_t enough) const;

 private:
  struct Band {
    void find(std::string_view text, std::vector<CategoryId>& found) const;

    std::string texts;
    std::vector<size_t> ends;
    std::vector<CategoryId> ids;
  };

  std::vector<Band> bands_;  // by the bit width of the frequency
};

}  // namespace catena
