#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/tasks/hypothesis/calibration.h"
#include "engine/tasks/hypothesis/tuning.h"
#include "engine/tasks/hypothesis/validation.h"
#include "engine/tasks/transfer/source.h"

namespace catena::tasks {

inline std::string_view name_of(Transfer transfer) {
  return std::array{"auto", "none", "selective", "whole"}.at(static_cast<size_t>(transfer));
}
inline std::string_view name_of(KernelType kernel) {
  return kernel == KernelType::rbf ? "rbf" : "linear";
}

// How the user wants a task learned. Stored with the task, and used again when rows are added.
struct TaskOptions {
  GivenSettings settings;
  std::optional<Transfer> transfer;
  std::optional<double> divergence;  // the threshold of selective transfer
  std::vector<std::string> sources;  // the tasks to draw on; empty for all

  Transfer method() const { return transfer.value_or(Transfer::automatic); }
  double threshold() const { return divergence.value_or(0.4); }
};

// What is known of a task apart from its rows and hypotheses. Cheap to read for every task.
struct TaskSummary {
  std::string name;
  Layout layout;
  Classes classes;
  TaskOptions options;
  Settings settings;
  uint64_t rows = 0;  // in use
  uint64_t rows_set_aside = 0;
  uint32_t last_batch = 1;  // see RowOrigin
  uint64_t rows_when_tuned = 0;
  uint64_t features = 0;
  uint64_t highest_index = 0;  // of numbered columns
  FitReport report;
  AccuracyEstimate estimate;  // without transfer
  std::vector<Contribution> contributions;
  double mean_extra_bound = 0;  // of selective transfer
  std::optional<Calibration> calibration;
  // Such a task has no stored calibration, and labels a text with no known feature by its biases.
  bool from_0_1_0 = false;
};

// A task ready to classify: everything but its training rows.
struct Task {
  TaskSummary summary;
  std::shared_ptr<const Source> own;
  std::optional<Borrowed> borrowed;  // if present, it classifies in place of `own`
};

}  // namespace catena::tasks
