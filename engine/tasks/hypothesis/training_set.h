#pragma once

#include <cstdint>
#include <vector>

#include "engine/tasks/hypothesis/fit.h"

namespace catena::tasks {

// A task's first rows are batch 1, and each addition is the next batch.
struct RowOrigin {
  uint32_t batch = 1;
  uint32_t set_aside_by = 0;  // the batch that displaced the row, or 0 while it is in use
};

// Every row that a task was given, and its solution on those in use. Texts are held without their
// features.
struct TrainingSet {
  Examples examples;  // the rows in use
  std::vector<Dual> duals{};
  Examples set_aside{};
  std::vector<RowOrigin> origins{};  // of both kinds of row, in the order they were given

  // Sorts `all` by their origins into rows in use and rows set aside. There is no solution yet.
  static TrainingSet divide(const Examples& all, std::vector<RowOrigin> origins);
  // The inverse of divide().
  Examples all_rows() const;
  uint32_t last_batch() const;
};

// Removes the classes that have no rows. The others keep their order.
void drop_empty_classes(Examples& examples);

}  // namespace catena::tasks
