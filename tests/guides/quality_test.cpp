// Floors under the quality on real text. `make guides` rewrites what the guides show, so they would
// follow a loss of quality; these do not. Each leaves a few percent of room.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/scratch.h"

namespace catena::test {
namespace {

// What `make samples` writes.
struct Samples : Scratch {
  Samples() { must("ln -s '" CATENA_BIN_DIR "'/../samples/* ."); }
  nlohmann::json ask(const std::string& command) const { return run(command + " --json").json(); }
};

}  // namespace

TEST_CASE("five of Austen's novels predict the sixth", "[quality]") {
  const Samples samples;
  samples.must("head -n 1000 held-out.txt > test.txt && cattrain auto books/* --compose auto");
  const auto ranked = samples.ask("cateval auto test.txt --keys-every 1");
  CHECK(ranked["matching"] > 2.33);
  CHECK(ranked["coverage"] > 0.59);
  CHECK(ranked["bits_per_byte"] < 1.74);
  CHECK(ranked["keystrokes_saved"] > 0.525);

  const std::string top = "head -n 100 test.txt | cateval auto --keys-every 1000 --top ";
  CHECK(samples.ask(top + "100")["top_accuracy"] > samples.ask(top + "12")["top_accuracy"]);

  samples.must("cattrain paper books/* --preset paper --compose bound:4");
  CHECK(samples.ask("cateval paper test.txt")["matching"] > 0.95);
}

TEST_CASE("earlier tasks help one with ten examples", "[quality]") {
  const Samples samples;
  samples.must("cattask learn m a earlier-1.csv && cattask learn m b earlier-2.csv");
  samples.must("cattask learn m novel ten.csv");
  CHECK(samples.ask("cattask eval m novel check.csv")["accuracy"] > 0.85);
}

TEST_CASE("a log's three incidents stand well above its other lines", "[quality]") {
  const Samples samples;
  samples.must("cattrain m monday.log");
  const auto odd = samples.run("catpredict score m tuesday.log --top 4 --json").json_lines();
  CHECK(std::set<int>{odd[0]["line"].get<int>(), odd[1]["line"].get<int>(),
                      odd[2]["line"].get<int>()} == std::set{700, 1500, 1900});
  CHECK(odd[2]["novelty"].get<double>() > 2 * odd[3]["novelty"].get<double>());
}

}  // namespace catena::test
