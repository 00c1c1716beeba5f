#include "engine/tasks/hypothesis/training_set.h"

#include <algorithm>

namespace catena::tasks {

TrainingSet TrainingSet::divide(const Examples& all, std::vector<RowOrigin> origins) {
  std::vector<uint32_t> used, aside;
  for (uint32_t row = 0; row < origins.size(); ++row)
    (origins[row].set_aside_by == 0 ? used : aside).push_back(row);
  TrainingSet divided{all.select(used), {}, all.select(aside), std::move(origins)};
  drop_empty_classes(divided.examples);
  return divided;
}

Examples TrainingSet::all_rows() const {
  if (set_aside.size() == 0) return examples;
  Examples all = examples;
  all.append(set_aside);
  std::vector<uint32_t> order;
  order.reserve(origins.size());
  for (uint32_t used = 0, aside = examples.size(); const RowOrigin origin : origins)
    order.push_back(origin.set_aside_by == 0 ? used++ : aside++);
  return all.select(order);
}

uint32_t TrainingSet::last_batch() const {
  uint32_t last = 0;
  for (const RowOrigin origin : origins) last = std::max({last, origin.batch, origin.set_aside_by});
  return last;
}

void drop_empty_classes(Examples& examples) {
  const auto by_class = examples.rows_by_class();
  Classes classes;
  for (size_t label = 0; label < by_class.size(); ++label) {
    if (by_class[label].empty()) continue;
    const uint32_t id = classes.id(examples.classes[label]);
    for (const uint32_t row : by_class[label]) examples.labels[row] = id;
  }
  examples.classes = std::move(classes);
}

}  // namespace catena::tasks
