#pragma once

#include <string>
#include <vector>

#include "engine/evaluation/breakdown.h"
#include "engine/evaluation/target_results.h"

namespace catena {

// One evaluation, as --report shows it.
struct Report {
  const Model& model;
  std::string model_name;
  std::string input_name;
  std::string notice;  // a warning about the input, if there is one
  const Tally& total;
  const Breakdown& breakdown;
  const TargetResults& targets;
};

// Throws unless `path` is free to be written, so that no evaluation is spent in vain.
void check_report_path(const std::string& path);
// Writes one self-contained page. Never replaces a file, and leaves none if it fails.
void write_report(const std::string& path, const Report& report);

}  // namespace catena
