#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace catena::test {

std::string read_file(const std::filesystem::path& path);

struct Outcome {
  int status = 0;  // 128 + the signal, if killed by one
  std::string out;
  std::string err;

  // Both throw, with what the command said, unless it succeeded.
  nlohmann::json json() const;
  std::vector<nlohmann::json> json_lines() const;
};

// A temporary directory in which to run the real tools.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::filesystem::path operator/(std::string_view name) const { return root_ / name; }
  // Returns the file's path.
  std::string write(std::string_view name, std::string_view content) const;
  // Runs a bash command here, with the tools on the PATH and an empty standard input.
  Outcome run(std::string_view command) const;
  // The same, but throws unless the command succeeds.
  Outcome must(std::string_view command) const;

 private:
  std::filesystem::path root_;
};

}  // namespace catena::test
