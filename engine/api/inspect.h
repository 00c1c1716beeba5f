#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/inspection/census.h"
#include "engine/inspection/listing.h"
#include "engine/inspection/node_report.h"
#include "engine/inspection/phrases.h"

// Reports on a model. `top` is the most entries in any list, and must be at least 1.
namespace catena {

inline constexpr uint32_t kUsualEntries = 10;

struct ModelSize {
  uint64_t categories;
  uint64_t edges;
  uint64_t counted_strings;
  uint64_t episodes;
  uint64_t characters;
};

// Takes the same time on any model.
ModelSize size_of(const Model& model);

struct ModelSummary {
  ModelSize size;
  Performance online;  // over the last episodes of training
  Settings settings;
  std::vector<HistoryPoint> history;
  std::vector<MonthScore> months;
};

ModelSummary inspect_model(const Model& model);

// What the model knows of a text, category or not.
NodeReport inspect_node(const Model& model, std::string_view text, int64_t top);

// The query for list_categories() or telling_phrases(). `order` is a key of list_orders().
ListQuery list_query(const std::string& containing, const std::string& order,
                     uint64_t min_frequency, int64_t top);

}  // namespace catena
