#include "tools/cli/tool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <format>
#include <set>

#include "store/error.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

namespace catena {
namespace {

constexpr std::string_view kExamples = "Examples:\n";

Parameter parameter_of(const CLI::Option& option) {
  Parameter parameter{
      .help = option.get_description(),
      .group = option.get_group(),
      .required = option.get_required(),
      .repeats = option.get_expected_max() > 1 ||
                 option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll};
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

// Whatever the parent process arranged, a failed write must be an error that the tool can act on.
void make_failed_writes_harmless() {
  // Otherwise a reader of standard error that leaves, or a limit on the size of files, would kill
  // the tool with no message, checkpoint or cleaning up.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A model's file must not get the number of a closed stream, and with it that stream's text.
  // These are opened the wrong way round, so that using one still fails.
  for (const int stream : {0, 1, 2})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == 0 ? O_WRONLY : O_RDONLY);
}

// Over the progress bar, if there is one. Not std::print, which throws if standard error is closed.
void write_message(std::string_view tool, std::string_view message) {
  const char* const erase_line = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
  std::fputs(std::format("{}{}: {}\n", erase_line, tool, printable(message)).c_str(), stderr);
}

}  // namespace

void add_options(CLI::App& app, const std::vector<Option>& options) {
  for (const Option& option : options) {
    const std::string flag = "--" + option.name;
    CLI::Option* added = nullptr;
    if (option.value_name.empty()) {
      added = app.add_flag_callback(flag, std::bind_front(option.set, "true"), option.help);
    } else {
      const CLI::callback_t set_each = [set = option.set](const CLI::results_t& values) {
        std::ranges::for_each(values, set);
        return true;
      };
      added = app.add_option(flag, set_each, option.help)->type_name(option.value_name);
      if (option.repeats) added->take_all();
    }
    added->group(option.group);
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  }
}

std::function<void(const std::string&)> remarks_for(const CLI::App& verb) {
  return [&verb](const std::string& remark) {
    static std::set<std::string> said;  // training reads its input several times
    std::string tool;
    for (const CLI::App* app = &verb; app != nullptr; app = app->get_parent()) {
      const CLI::Option* quiet = app->get_option_no_throw("--quiet");
      if (quiet != nullptr && quiet->count() > 0) return;
      tool = app->get_name();
    }
    if (said.insert(remark).second) write_message(tool, remark);
  };
}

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

void Tool::complain(std::string_view message) const { write_message(app_.get_name(), message); }

int Tool::run(int argc, char** argv, const std::function<void()>& job) {
  make_failed_writes_harmless();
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

}  // namespace catena
