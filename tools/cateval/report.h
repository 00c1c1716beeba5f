#pragma once

#include <string>

#include "engine/api/evaluate.h"

namespace catena {

// One evaluation, as --report shows it.
struct Report {
  const Model& model;  // as it is stored, whatever adapting made of its copy
  std::string model_name;
  std::string input_name;
  std::string notice;  // a warning about the input, if there is one
  bool adapted;
  const EvaluateResult& result;
};

// Throws unless `path` is free to be written, so that no evaluation is spent in vain.
void check_report_path(const std::string& path);
// Writes one self-contained page. Never replaces a file, and leaves none if it fails.
void write_report(const std::string& path, const Report& report);

}  // namespace catena
