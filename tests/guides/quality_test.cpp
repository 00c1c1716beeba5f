// Floors under the quality on real text. `make guides` rewrites what the guides show, so they would
// follow a loss of quality; these do not. Each leaves a few percent of room.
#include <catch2/catch.hpp>
#include <cmath>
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
  double least_odd = HUGE_VAL, most_usual = 0;
  for (const auto& row : samples.must("catpredict score m tuesday.log --json").json_lines()) {
    const int line = row["line"];
    const double novelty = row["novelty"];
    if ((line >= 700 && line <= 702) || line == 1502 ||
        row["text"].get<std::string>().contains("no space left")) {
      least_odd = std::min(least_odd, novelty);
    } else {
      most_usual = std::max(most_usual, novelty);
    }
  }
  CHECK(least_odd > 2 * most_usual);
  CHECK(most_usual > 0);
}

}  // namespace catena::test
