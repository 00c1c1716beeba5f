
#include <algorithm>
#include <format>

#include "tools/cli/command.h"

namespace catena {
namespace {

// Escapes text for roff. Dashes and quotes stay ASCII, so that examples can be pasted, and no line
// can be taken for a roff command.
std::string roff(std::string text) {
  for (const auto& [from, to] : {std::pair{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}})
    text = replaced(text, from, to);
  return "\\&" + replaced(text, "\n", "\n\\&");
}

std::string usage(const std::string& call, const Command& command) {
  std::string out = std::format("\\fB{}\\fR [\\fIOPTIONS\\fR]", roff(call));
  for (const Parameter& argument : command.arguments) {
    const std::string name = "\\fI" + argument.value + "\\fR" + (argument.repeats ? "..." : "");
    out += argument.required ? " " + name : " [" + name + "]";
  }
  return out + "\n";
}

std::string entry(const Parameter& parameter) {
  const std::string value =
      parameter.choices.empty() ? parameter.value : joined(parameter.choices, "|");
  return std::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", roff(joined(parameter.flags, ", ")),
                     parameter.flags.empty() || value.empty() ? "" : " ", roff(value),
                     roff(parameter.help));
}

// Groups come in the order of their first options, as in --help. The first needs no heading.
std::string entries(const Command& command, const Command* parent = nullptr) {
  std::string out;
  for (const Parameter& argument : command.arguments) out += entry(argument);
  std::vector<std::string> groups;
  for (const Parameter& first : command.options) {
    if (std::ranges::count(groups, first.group) > 0) continue;
    if (!groups.empty()) out += std::format(".PP\n{}:\n", roff(first.group));
    groups.push_back(first.group);
    for (const Parameter& option : command.options) {
      const bool common =
          parent != nullptr && std::ranges::count(parent->options, option.flags, &Parameter::flags);
      if (option.group == first.group && !common) out += entry(option);
    }
  }
  return out;
}

}  // namespace

std::string man_page(const Command& tool) {
  std::vector<std::string> usages;
  std::string verbs;
  for (const Command& verb : tool.verbs) {
    const std::string call = tool.name + " " + verb.name;
    usages.push_back(usage(call, verb));
    verbs += std::format(".SS {}\n{}.\n{}.PP\n.EX\n{}\n.EE\n", roff(call), roff(verb.summary),
                         entries(verb, &tool), roff(verb.examples));
  }
  if (usages.empty()) usages.push_back(usage(tool.name, tool));
  return std::format(R"('\" -*- coding: utf-8 -*-
.TH {0} 1 "" "Catena {1}"
.SH NAME
{0} \- {2}
.SH SYNOPSIS
{3}.SH DESCRIPTION
{4}
.PP
Results go to standard output; progress and errors go to standard error.
.SH OPTIONS
{5}{6}.SH EXIT STATUS
0 on success, 1 on failure, 2 on wrong usage.
.SH EXAMPLES
.EX
{7}
.EE
.SH SEE ALSO
The manual, in \fIshare/doc/catena\fR under the prefix of the installation.
)",
                     tool.name, CATENA_VERSION,
                     roff(tool.summary.substr(0, tool.summary.find('.'))), joined(usages, ".br\n"),
                     roff(tool.summary), entries(tool),
                     verbs.empty() ? "" : ".SH COMMANDS\n" + verbs, roff(tool.examples));
}

}  // namespace catena
