#include "tools/cli/tool.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <format>
#include <print>

#include "store/error.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/cli/parse_options.h"

namespace catena {
namespace {

constexpr std::string_view kExamples = "Examples:\n";

Parameter parameter_of(const CLI::Option& option) {
  Parameter parameter{.help = option.get_description(),
                      .group = option.get_group(),
                      .required = option.get_required(),
                      .repeats = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) parameter.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return parameter;

  // CLI11 appends what it checks to the type, as in "TEXT:{file,month}".
  const std::string type = option.get_type_name();
  parameter.value = parameter.flags.empty() ? option.get_name() : type.substr(0, type.find(':'));
  if (const size_t list = type.find(":{"); list != std::string::npos)
    parameter.choices = CLI::detail::split(type.substr(list + 2, type.find('}') - list - 2), ',');
  return parameter;
}

Command command_of(const CLI::App& app) {
  Command command{.name = app.get_name(),
                  .summary = app.get_description(),
                  .examples = app.get_footer().substr(kExamples.size())};
  std::ranges::replace(command.summary, '\n', ' ');
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    (option->nonpositional() ? command.options : command.arguments)
        .push_back(parameter_of(*option));
  }
  for (const CLI::App* verb : app.get_subcommands({})) command.verbs.push_back(command_of(*verb));
  return command;
}

// The JSON library's destructors allocate, so a lack of memory cannot always be caught.
void exit_if_memory_fails_uncaught() {
  static const std::terminate_handler usual = std::set_terminate([] {
    try {
      if (std::current_exception()) throw;
    } catch (const std::bad_alloc&) {
      std::fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
      std::_Exit(1);
    } catch (...) {
    }
    usual();
  });
}

}  // namespace

Tool::Tool(const std::string& name, const std::string& summary, const std::string& examples)
    : app_(summary, name) {
  app_.set_version_flag("--version", name + " " CATENA_VERSION);
  add_common(app_, examples);
  // For the build. Like --help, it needs none of the required arguments.
  const auto generate = [this](const std::string& kind) {
    const auto write = kind == "man" ? man_page : kind == "bash" ? bash_completion : zsh_completion;
    print(write(command_of(app_)));
    flush_output();
    throw CLI::Success();
  };
  app_.add_option_function<std::string>("--generate", generate)
      ->check(CLI::IsMember({"man", "bash", "zsh"}))
      ->group("");
}

CLI::App& Tool::verb(const std::string& name, const std::string& summary,
                     const std::string& examples) {
  app_.require_subcommand(1);
  CLI::App& verb = *app_.add_subcommand(name, summary);
  add_common(verb, examples);
  return verb;
}

void Tool::add_common(CLI::App& app, const std::string& examples) {
  app.add_flag("--json", json_, "Print results as JSON");
  app.add_flag("-q,--quiet", quiet_, "Print no progress or remarks");
  app.footer(std::string(kExamples) + examples);
}

void Tool::say(std::string_view remark) const {
  if (!quiet_) complain(remark);
}

void Tool::complain(std::string_view message) const {
  // Not std::print, which throws if standard error is closed.
  std::fputs(std::format("{}: {}\n", app_.get_name(), printable(message)).c_str(), stderr);
}

int Tool::run(int argc, char** argv, const std::function<void()>& job) {
  std::signal(SIGPIPE, SIG_DFL);  // a closed pipe ends the tool quietly, whatever the parent set
  exit_if_memory_fails_uncaught();
  try {
    app_.parse(argc, argv);
    job();
    flush_output();
    return 0;
  } catch (const CLI::Success& request) {
    return app_.exit(request);
  } catch (const CLI::ParseError& error) {
    complain(std::format("{}; see --help", error.what()));
    return 2;
  } catch (const UsageError& error) {
    complain(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
    return 1;
  } catch (const std::exception& error) {
    complain(error.what());
    return 1;
  }
}

void parse_options(const Options& options, const std::function<void(CLI::App&)>& declare) try {
  CLI::App app;
  app.set_help_flag();
  declare(app);
  std::vector<std::string> arguments;
  for (const auto& [name, value] : options)
    arguments.push_back("--" + name + (value.empty() ? "" : "=" + value));
  app.parse(arguments);
} catch (const CLI::ParseError& error) {
  throw UsageError("{}", error.what());
}

}  // namespace catena
