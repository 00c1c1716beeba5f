#include "engine/api/inspect.h"

#include <ranges>

#include "engine/api/options.h"
#include "store/error.h"
#include "store/names.h"
#include "store/strings.h"

namespace catena {

ModelSize size_of(const Model& model) {
  const Records& records = model.records();
  return {records.vocabulary.size(), records.graph.size(), records.counts.size(),
          records.clock->episodes, records.clock->characters};
}

ModelSummary inspect_model(const Model& model) {
  return {size_of(model), online_performance(model.records()), model.settings(), model.history(),
          model.month_scores()};
}

NodeReport inspect_node(const Model& model, std::string_view text, int64_t top) {
  return report_node(model, text, checked_count("top", top));
}

ListQuery list_query(const std::string& containing, const std::string& order,
                     uint64_t min_frequency, int64_t top) {
  if (!list_orders().contains(order))
    throw UsageError("{} takes one of {}, not '{}'", option_name("by"),
                     joined(std::views::keys(list_orders())), order);
  return {containing, list_orders().at(order), min_frequency, checked_count("top", top)};
}

}  // namespace catena
