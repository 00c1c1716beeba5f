#pragma once

#include <string>

#include "engine/api/logs.h"

// What catlog prints, as text or as lines of JSON.
namespace catena {

void print_patterns(std::span<const PatternSummary> patterns, bool json);

// Prints parsed lines, of which there may be millions.
class ParsedLinePrinter {
 public:
  ParsedLinePrinter(bool json, bool names_files) : json_(json), names_files_(names_files) {}
  void operator()(const ParsedLine& line);

 private:
  bool json_;
  bool names_files_;
  std::string row_;
};

void print_finding(const Finding& finding, bool json, bool names_files);

}  // namespace catena
