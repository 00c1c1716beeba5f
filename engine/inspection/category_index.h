#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "store/records/vocabulary.h"

namespace catena {

// `text` with each character replaced by its simple case folding. Invalid bytes stay as they are.
std::string in_one_case(std::string_view text);

// A copy of the categories' texts in one case, for whoever searches them often. They lie end to
// end, in bands of like frequency, so a common text is found in the first bands and a rare one by a
// quick scan.
class CategoryIndex {
 public:
  // Reads the whole vocabulary.
  explicit CategoryIndex(const Vocabulary& vocabulary);

  // Categories that contain `text` in any case and that `accept` takes, in no order. Among them are
  // the `enough` most frequent of those with at least `min_frequency`.
  std::vector<CategoryId> find(std::string_view text, uint64_t min_frequency, size_t enough,
                               const std::function<bool(CategoryId)>& accept) const;

 private:
  struct Band {
    void find(std::string_view text, const std::function<void(CategoryId)>& take) const;

    std::string texts;
    std::vector<size_t> ends;
    std::vector<CategoryId> ids;
  };

  std::vector<Band> bands_;  // by the bit width of the frequency
};

}  // namespace catena
