#include "engine/model/removal.h"

#include <utility>

namespace catena {

uint64_t remove_categories(Records& records, Stream& stream,
                           const std::function<bool(CategoryId)>& goes) {
  std::vector<Token>& window = stream.window;
  std::vector<CategoryId> new_ids(records.vocabulary.id_limit());
  for (const Token& token : window) new_ids[std::to_underlying(token.category)] = token.category;
  uint32_t kept = 0;
  records.vocabulary.for_each([&](CategoryId id) {
    CategoryId& new_id = new_ids[std::to_underlying(id)];
    if (new_id != kNoCategory || !goes(id)) new_id = CategoryId(++kept);
  });
  if (kept + 1 == new_ids.size()) return 0;

  const uint64_t removed = records.vocabulary.size() - kept;
  for (EdgeGraph* graph : records.graphs()) graph->renumber(new_ids);
  records.vocabulary.renumber(new_ids);
  for (Token& token : window) token.category = new_ids[std::to_underlying(token.category)];
  return removed;
}

void recycle_if_due(Records& records, Stream& stream, const Settings& settings, uint64_t clock) {
  const uint64_t start = records.clock->period_start;
  if (clock - start < settings.recycle_every) return;
  if (settings.recycle_below > 0) {
    remove_categories(records, stream, [&](CategoryId id) {
      const Category& category = records.vocabulary[id];
      return !category.is_primitive() && category.created < start &&
             category.frequency_since(start) < settings.recycle_below;
    });
  }
  records.clock->period_start = clock;
}

}  // namespace catena
