#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/input/text_input.h"

// The options that every front end offers, each declared once with its range and help. The tools
// turn a list of them into flags; the C++ library and Python set them by name.
namespace catena {

// An option bound to a field of some request, which must outlive it.
struct Option {
  std::string name;        // as in "date-field"
  std::string value_name;  // as in "N"; empty for a switch, whose value is "true" or "false"
  std::string help;        // ends with the default in brackets, if there is one
  std::function<void(std::string_view)> set;  // throws UsageError
  std::string group = "Options";              // the heading that --help lists it under
  std::vector<std::string> choices{};         // if it takes only these values
  bool repeats = false;                       // may be given several times, and keeps each value
};

Option switch_option(const std::string& name, bool& value, const std::string& help);
Option count_option(const std::string& name, uint32_t& value, uint32_t most,
                    const std::string& help);
// Also sets `threads` to its default, the number of processors.
Option threads_option(uint32_t& threads);

// How bytes become text, and records are read. `field_help` says what "field" is for.
std::vector<Option> record_options(InputOptions& reading, const std::string& field_help);
// Those, and which records to take: the options of everything that reads text.
std::vector<Option> input_options(InputOptions& reading);

// Names and their values. For a switch, an empty value means "true".
using OptionValues = std::vector<std::pair<std::string, std::string>>;

// Throws UsageError for a name that is not among `options`, or a value that its option refuses.
void set_options(std::span<const Option> options, const OptionValues& values);

// Returns `value`, or throws a UsageError that names the option.
uint32_t checked_count(std::string_view name, int64_t value, uint32_t most = UINT32_MAX);

}  // namespace catena
