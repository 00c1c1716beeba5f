#include "engine/tasks/storage/model_categories.h"

#include "engine/model/model.h"

namespace catena::tasks {

std::vector<std::string> categories_in(const std::filesystem::path& model,
                                       std::span<const std::string> texts) {
  constexpr size_t kLeastBytes = 4;
  constexpr uint32_t kTaken = UINT32_MAX;
  const Model opened(model);
  const Vocabulary& vocabulary = opened.vocabulary();
  std::vector<std::string> found;
  if (vocabulary.most_bytes() < kLeastBytes) return found;

  std::vector<uint32_t> first_text(vocabulary.id_limit());  // counted from 1
  for (uint32_t number = 1; number <= texts.size(); ++number) {
    for (std::string_view rest = texts[number - 1]; !rest.empty(); rest.remove_prefix(1)) {
      for (std::string_view start = rest; start.size() >= kLeastBytes;) {
        const Match match = vocabulary.longest_match(start);
        if (match.bytes < kLeastBytes) break;
        uint32_t& first = first_text.at(static_cast<size_t>(match.category));
        if (first == kTaken) break;  // and so are those it begins with
        if (first != 0 && first != number) found.emplace_back(start.substr(0, match.bytes));
        first = first == 0 || first == number ? number : kTaken;
        start = start.substr(0, match.bytes - 1);
      }
    }
  }
  return found;
}

}  // namespace catena::tasks
