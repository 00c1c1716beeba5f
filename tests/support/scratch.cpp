#include "tests/support/scratch.h"

#include <sys/wait.h>

#include <cstdlib>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "store/error.h"

namespace catena::test {
namespace {

Outcome succeeded(Outcome outcome) {
  if (outcome.status != 0) throw Error("exit {}: {}", outcome.status, outcome.err);
  return outcome;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("{}: cannot be read", path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

nlohmann::json Outcome::json() const { return nlohmann::json::parse(succeeded(*this).out); }

std::vector<nlohmann::json> Outcome::json_lines() const {
  std::vector<nlohmann::json> values;
  std::istringstream lines(succeeded(*this).out);
  for (std::string line; std::getline(lines, line);) values.push_back(nlohmann::json::parse(line));
  return values;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "catena-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw Error("{}: cannot be created", pattern);
  root_ = std::filesystem::path(pattern) / "work";
  std::filesystem::create_directory(root_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_.parent_path(), ignored);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  const std::filesystem::path path = root_ / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

Outcome Scratch::run(std::string_view command) const {
  write("../command", command);
  const char* tools = std::getenv("CATENA_TOOLS");  // such as a sanitized build of them
  const std::string line =
      std::format("cd '{}' && PATH='{}':\"$PATH\" bash ../command </dev/null >../out 2>../err",
                  root_.string(), tools != nullptr ? tools : CATENA_BIN_DIR);
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are written as shell commands
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(root_ / "../out"), read_file(root_ / "../err")};
}

Outcome Scratch::must(std::string_view command) const { return succeeded(run(command)); }

}  // namespace catena::test
