#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

namespace catena::test {
namespace {

namespace fs = std::filesystem;
using Includes = std::map<std::string, std::set<std::string>>;

// For each folder, the others whose headers it includes.
Includes includes_by_folder() {
  Includes includes;
  for (const char* top : {"store", "engine", "tools"}) {
    for (const auto& file : fs::recursive_directory_iterator(fs::path(CATENA_SOURCE_DIR) / top)) {
      if (file.path().extension() != ".h" && file.path().extension() != ".cpp") continue;
      const std::string folder = file.path().parent_path().lexically_relative(CATENA_SOURCE_DIR);
      std::ifstream lines(file.path());
      for (std::string line; std::getline(lines, line);) {
        constexpr std::string_view kStart = "#include \"";
        if (!line.starts_with(kStart)) continue;
        const std::string other = fs::path(line.substr(kStart.size())).parent_path();
        if (other != folder) includes[folder].insert(other);
      }
    }
  }
  return includes;
}

}  // namespace

TEST_CASE("includes run one way, with no cycle between folders", "[layers]") {
  Includes includes = includes_by_folder();
  REQUIRE(includes["engine/model"].contains("store/records"));
  for (const auto& [folder, others] : includes) {
    for (const std::string& other : others) {
      CAPTURE(folder, other);
      if (!folder.starts_with("tools")) REQUIRE_FALSE(other.starts_with("tools"));
      if (folder.starts_with("store")) REQUIRE_FALSE(other.starts_with("engine"));
    }
  }
  // Without a cycle, some folder always includes none of those that are left.
  const auto is_left = [&](const std::string& folder) { return includes.contains(folder); };
  const auto is_lowest = [&](const auto& entry) {
    return std::ranges::none_of(entry.second, is_left);
  };
  while (std::erase_if(includes, is_lowest) > 0) {
  }
  CAPTURE(includes);
  CHECK(includes.empty());
}

}  // namespace catena::test
