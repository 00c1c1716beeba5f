
#include <format>

#include "tools/cli/command.h"

namespace catena {
namespace {

// Sets `words` to what may come next. Where nothing does, bash offers files.
std::string bash_case(const std::string& pattern, const Command& command) {
  std::vector<std::string> flags, verbs;
  std::string values;
  for (const Command& verb : command.verbs) verbs.push_back(verb.name);
  for (const Parameter& option : command.options) {
    flags.push_back(option.flags.back());
    if (option.value.empty() && option.choices.empty()) continue;
    values += std::format("      {}\\ *) words='{}' ;;\n", option.flags.back(),
                          joined(option.choices, " "));
  }
  return std::format(R"(    {}) case "$previous $2" in
{}      *\ -*) words='{}' ;;
      *) words='{}' ;;
    esac ;;
)",
                     pattern, values, joined(flags, " "), joined(verbs, " "));
}

std::string zsh_quoted(const std::string& text) {
  return "'" + replaced(text, "'", R"('\'')") + "'";
}

std::string zsh_arguments(const Command& command, const std::string& positional) {
  std::string out = "_arguments -S";
  for (const Parameter& option : command.options) {
    std::string spec = "[" + replaced(replaced(option.help, "\\", "\\\\"), "]", "\\]") + "]";
    if (!option.choices.empty()) {
      spec = std::format("={}:value:({})", spec, joined(option.choices, " "));
    } else if (!option.value.empty()) {
      spec = std::format("={}:{}:_files", spec, option.value);
    }
    for (const std::string& flag : option.flags)
      out += " \\\n  " + zsh_quoted(std::format("{}{}{}", option.repeats ? "*" : "", flag, spec));
  }
  return out + " \\\n  " + positional;
}

}  // namespace

std::string bash_completion(const Command& tool) {
  std::string cases;
  for (const Command& verb : tool.verbs) cases += bash_case("*' " + verb.name + " '*", verb);
  return std::format(R"(_{0}() {{
  local words previous=$3
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case "${{COMP_WORDS[*]:0:COMP_CWORD}} " in
{1}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _{0} {0}
)",
                     tool.name, cases + bash_case("*", tool));
}

std::string zsh_completion(const Command& tool) {
  const std::string first_line = "#compdef " + tool.name + "\n", files = "'*:file:_files'";
  if (tool.verbs.empty()) return first_line + zsh_arguments(tool, files) + "\n";
  std::string verbs, cases;
  for (const Command& verb : tool.verbs) {
    verbs += "  " + zsh_quoted(verb.name + ":" + verb.summary) + "\n";
    cases += std::format("{}) {} ;;\n", verb.name, zsh_arguments(verb, files));
  }
  return std::format(R"({}local context state state_descr line
local -A opt_args
local -a verbs=(
{})
{} && return
[[ $state == verb ]] && case $words[1] in
{}esac
)",
                     first_line, verbs,
                     zsh_arguments(tool, "'1:verb:{_describe verb verbs}' '*::argument:->verb'"),
                     cases);
}

}  // namespace catena
