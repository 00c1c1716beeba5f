
#include <catch2/catch.hpp>
#include <csignal>
#include <format>
#include <fstream>
#include <future>

#include "store/strings.h"
#include "tests/support/scratch.h"
#include "tests/support/transcript.h"

namespace catena::test {
namespace {

namespace fs = std::filesystem;

struct Result {
  Step step;
  int status;
  Lines printed;
};

// Each document starts from its own copy of what `make samples` writes. Each command gets a shell.
std::vector<Result> run_document(const fs::path& path) {
  const Scratch scratch;
  scratch.must("cp -R '" CATENA_BIN_DIR "/../samples/.' .");
  std::vector<Result> results;
  for (const Step& step : steps_in(lines_of(read_file(path)))) {
    const Outcome outcome = scratch.run("exec 2>&1; set -e -o pipefail\n" + step.command);
    Lines printed = lines_of(outcome.out);
    std::erase_if(printed, [](const std::string& line) {  // progress, which depends on the machine
      return line.find(" MB/s") != std::string::npos;
    });
    const bool cut_by_head = outcome.status == 128 + SIGPIPE;
    results.push_back({step, cut_by_head ? 0 : outcome.status, printed});
  }
  return results;
}

void rewrite(const fs::path& path, const Result& result) {
  Lines lines = lines_of(read_file(path));
  const auto begin = lines.begin() + result.step.output_line;
  lines.insert(lines.erase(begin, begin + result.step.shown.size()), result.printed.begin(),
               result.printed.end());
  std::ofstream(path) << std::format("{}\n", joined(lines, "\n"));
}

TEST_CASE("the commands of the README and the guides run, and print what is shown", "[guides]") {
  const fs::path source = CATENA_SOURCE_DIR;
  std::map<fs::path, std::future<std::vector<Result>>> runs;
  for (const fs::path& folder : {source, source / "docs/guides"})
    for (const fs::path& path : fs::directory_iterator(folder))
      if (path.extension() == ".md")
        runs[path] = std::async(std::launch::async, run_document, path);
  REQUIRE(runs.size() >= 5);

  for (auto& [path, run] : runs) {
    std::vector<Result> results = run.get();
    CHECK((!results.empty() || path.parent_path() == source));
    std::ranges::reverse(results);  // so that rewriting one does not move the next
    for (const Result& result : results) {
      INFO(std::format("{}:{}\n$ {}\n{}", path.string(), result.step.output_line,
                       result.step.command, joined(result.printed, "\n")));
      CHECK(result.status == 0);
      if (result.status != 0) continue;
      const bool fair = is_fair_copy(result.step.shown, result.printed);
      if (!fair && std::getenv("CATENA_REWRITE_GUIDES") != nullptr) {
        rewrite(path, result);
      } else {
        INFO("If this output is right, `make guides` puts it in the document.");
        CHECK(fair);
      }
    }
  }
}

TEST_CASE("a transcript may drift in its digits, but not in its words or sizes", "[guides]") {
  const std::vector<Step> steps = steps_in(
      lines_of("```sh\n$ no\n```\n```console\n$ a \\\n  b\nrows 1,000  score 0.512\n...\nend\n"
               "$ c <<'EOF'\n$ d\nEOF\n```\n"));
  REQUIRE(steps.size() == 2);
  CHECK(steps[0].command == "a \\\n  b");
  CHECK(steps[1].command == "c <<'EOF'\n$ d\nEOF");
  const auto accepts = [&](const Lines& printed) { return is_fair_copy(steps[0].shown, printed); };
  CHECK(accepts({"rows   998  score 0.509", "more", "end"}));
  CHECK(!accepts({"rows 1,000  score 0.712", "end"}));
  CHECK(!accepts({"rows 1,000  error 0.512", "end"}));
  CHECK(!accepts({"rows 1,000  score 0.512", "end", "more"}));
  CHECK(!accepts({}));
}

}  // namespace
}  // namespace catena::test
