#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/tasks/storage/task.h"

// Things in a user's rows that are allowed, but are more often slips than meant.
namespace catena::tasks {

// Labels that look like two spellings of one, or like measurements.
std::vector<std::string> remarks_on_labels(const Examples& examples);

// Finds the labels, and the values of categorical columns, that a task never learned.
class UnknownValues {
 public:
  explicit UnknownValues(const Task& task);

  // Over all calls, gives at most one remark on the labels and one on each column.
  std::vector<std::string> remarks_on(const Examples& batch);

 private:
  std::shared_ptr<const Source> own_;
  Classes classes_;
  std::set<std::string> columns_;  // those with no remark yet
  bool labels_remarked_ = false;
};

}  // namespace catena::tasks
