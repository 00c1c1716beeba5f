#include "tools/shell/tool.h"

#include <csignal>
#include <cstdio>

#include "store/error.h"
#include "tools/shell/output.h"

namespace catena {

Tool::Tool(const std::string& name, const std::string& summary, const std::string& examples)
    : app_(summary, name) {
  app_.set_version_flag("--version", name + " " CATENA_VERSION);
  add_common(app_, examples);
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
  app.footer("Examples:\n" + examples);
}

void Tool::say(std::string_view remark) const {
  if (!quiet_) complain(remark);
}

void Tool::complain(std::string_view message) const {
  std::fputs(fmt::format("{}: {}\n", app_.get_name(), printable(message)).c_str(), stderr);
}

int Tool::run(int argc, char** argv, const std::function<void()>& job) {
  std::signal(SIGPIPE, SIG_DFL);  // a closed pipe ends the tool quietly, whatever the parent set
  try {
    app_.parse(argc, argv);
    job();
    flush_output();
    return 0;
  } catch (const CLI::Success& request) {
    return app_.exit(request);
  } catch (const CLI::ParseError& error) {
    complain(fmt::format("{}; see --help", error.what()));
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
