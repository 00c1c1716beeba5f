#include "engine/model/removal.h"

namespace catena {

uint64_t remove_categories(MutableModel& model, const std::function<bool(CategoryId)>& condemned) {
  Records& records = model.records();
  std::vector<bool> gone(records.vocabulary.id_limit());
  records.vocabulary.for_each(
      [&](CategoryId id) { gone[static_cast<size_t>(id)] = condemned(id); });
  for (const Token& token : model.stream().window)
    gone[static_cast<size_t>(token.category)] = false;

  std::vector<CategoryId> ids;  // from the top, so that the lowest is reused first
  for (size_t id = gone.size(); id-- > 0;)
    if (gone[id]) ids.push_back(CategoryId(id));
  if (ids.empty()) return 0;

  records.graph.remove_categories(gone);
  records.followers.remove_categories(gone);
  records.vocabulary.remove(ids);
  return ids.size();
}

void recycle_if_due(MutableModel& model, uint64_t clock) {
  const Settings& settings = model.settings();
  const uint64_t start = model.records().clock->period_start;
  if (clock - start < settings.recycle_every) return;
  if (settings.recycle_below > 0) {
    remove_categories(model, [&](CategoryId id) {
      const Category& category = model.vocabulary()[id];
      return !category.is_primitive() && category.created < start &&
             category.frequency_since(start) < settings.recycle_below;
    });
  }
  model.records().clock->period_start = clock;
}

}  // namespace catena
