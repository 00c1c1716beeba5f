#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/strings.h"

namespace catena {

// An option, or with no flags a positional argument.
struct Parameter {
  std::vector<std::string> flags{};  // "-q", "--quiet"
  std::string value{};               // its name; empty for a switch
  std::vector<std::string> choices{};
  std::string help;
  std::string group;
  bool required;
  bool repeats;
};

// What a tool, or one of its verbs, has declared.
struct Command {
  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Parameter> arguments{};
  std::vector<Parameter> options{};
  std::vector<Command> verbs{};
};

std::string man_page(const Command& tool);
std::string bash_completion(const Command& tool);
std::string zsh_completion(const Command& tool);

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace catena
