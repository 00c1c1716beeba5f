#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <functional>
#include <string>
#include <vector>

#include "engine/api/options.h"

namespace catena {

// CLI11 takes seconds to compile, so only a tool's main.cpp should include this header.

// Gives `app` a flag for each of the options.
void add_options(CLI::App& app, const std::vector<Option>& options);

// For InputOptions::remark: writes each distinct remark once to standard error, unless `verb` or
// its parent was given --quiet.
std::function<void(const std::string&)> remarks_for(const CLI::App& verb);

// What every tool has in common: --help, --version, --json, --quiet, and the exit codes.
class Tool {
 public:
  Tool(const std::string& name, const std::string& summary, const std::string& examples);

  CLI::App& app() { return app_; }
  // A subcommand, of which the user must then give exactly one.
  CLI::App& verb(const std::string& name, const std::string& summary, const std::string& examples);

  bool json() const { return json_; }
  bool quiet() const { return quiet_; }

  // A remark on standard error, unless --quiet.
  void say(std::string_view remark) const;

  // Parses, calls `job`, and turns what it throws into a message and an exit code.
  int run(int argc, char** argv, const std::function<void()>& job);

 private:
  void add_common(CLI::App& app, const std::string& examples);
  void complain(std::string_view message) const;

  CLI::App app_;
  bool json_ = false;
  bool quiet_ = false;
};

}  // namespace catena
