#pragma once

#include <string>
#include <string_view>

// How a message names an option or a command, so that each front end shows its own spelling:
//
//   throw UsageError("{} needs {}", option_name("date-field"), option_name("field"));
//
// is "--date-field needs --field" in a tool, and "date_field needs field" in Python.
namespace catena {

// `name` has hyphens between its words and none in front. With a `value`, the result is how the
// user would ask for that value: `--kernel linear`, or `kernel="linear"`.
std::string option_name(std::string_view name, std::string_view value = {});

// `job` is a tool's name without "cat", and its verb if it has one: "train", "task remove".
std::string command_name(std::string_view job);

enum class FrontEnd { kTools, kLibrary, kPython };

// The default is kTools. Each program, the C++ library and the Python module hold a copy of the
// engine of their own, and call this once, before anything else in it.
void spell_names_for(FrontEnd front_end);

}  // namespace catena
