// The tools on a model whose files have been damaged.
#include <unistd.h>

#include <catch2/catch.hpp>

#include <format>

#include "store/files/system.h"
#include "tests/support/faults.h"
#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;

constexpr std::array kCommands = {"cateval m more.txt --json",
                                  "catinspect m --json",
                                  "catpredict fill m --left e --right o",
                                  "catexport m",
                                  "cattrain m more.txt --passes 2 >/dev/null && catexport m",
                                  "catstore compact m >/dev/null && catexport m"};

// Knows what each command prints for the model "whole", and tries them on a damaged copy, "m".
class Trial {
 public:
  Trial(const Scratch& scratch, std::string_view preset) : scratch_(scratch) {
    train_small(scratch, "whole", 1, preset);
    scratch.must("ls whole/*.journal");
    for (const char* command : kCommands) {
      restore();
      expected_.push_back(scratch.must(command).out);
    }
  }

  void restore() const { copy_tree(scratch_ / "whole", scratch_ / "m"); }

  // The command gives the right result, or else it fails and so does verify. Returns its status.
  int judge(uint64_t round) const {
    const size_t choice = round % kCommands.size();
    const Outcome verdict = run("catstore verify m");
    const Outcome outcome = run(kCommands[choice]);
    CAPTURE(kCommands[choice], verdict.err, outcome.err);
    REQUIRE(verdict.status <= 1);
    if (verdict.status != 0) REQUIRE_THAT(verdict.err, Contains("m/"));
    if (outcome.status == 0) {
      REQUIRE((outcome.out == expected_[choice]));
    } else {
      REQUIRE(verdict.status == 1);
      REQUIRE(outcome.status == 1);
    }
    return outcome.status;
  }

 private:
  Outcome run(std::string_view command) const {
    return scratch_.run(std::format(
        "export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99; timeout 300 bash -c '{}'",
        command));
  }

  const Scratch& scratch_;
  std::vector<std::string> expected_;
};

}  // namespace

TEST_CASE("no damage makes a tool crash, hang or silently give other results", "[damage][soak]") {
  Scratch scratch;
  std::string preset;  // in sections, so that two processes can share the work
  SECTION("default") { preset = "default"; }
  SECTION("paper") { preset = "paper"; }
  train_small(scratch, "other", 3, preset);
  const Trial trial(scratch, preset);

  uint64_t refused = 0;
  const uint64_t rounds = quick_or_full(36, 5'000);
  for (uint64_t seed = 0; seed < rounds; ++seed) {
    std::mt19937_64 random(seed + (preset == "paper" ? rounds : 0));
    trial.restore();
    const std::string file = damage(scratch / "m", scratch / "other", random);
    CAPTURE(preset, seed, file);
    refused += trial.judge(seed) != 0 ? 1 : 0;
  }
  CHECK(refused > rounds / 5);
}

TEST_CASE("damage to the catalogue's file is harmless, or an error", "[headers][soak]") {
  Scratch scratch;
  train_small(scratch, "other", 3, "paper");
  const Trial trial(scratch, "paper");
  uint64_t refused = 0;
  const uint64_t rounds = quick_or_full(36, 900);
  for (uint64_t seed = 0; seed < rounds; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    trial.restore();
    damage(scratch / "m", scratch / "other", random, "catalogue/data.mdb");
    refused += trial.judge(seed) != 0 ? 1 : 0;
  }
  CHECK(refused > rounds / 5);
}

TEST_CASE("a wrong bit in LMDB's headers is harmless, or verify names it", "[headers][soak]") {
  Scratch scratch;
  const Trial trial(scratch, "paper");
  constexpr uint64_t kHeaderBits = 152 * 8;
  const uint64_t step = quick_or_full(13, 1);
  uint64_t refused = 0;
  for (uint64_t round = 0; round * step < 2 * kHeaderBits; ++round) {
    const uint64_t page = round * step / kHeaderBits, bit = round * step % kHeaderBits;
    CAPTURE(page, bit);
    trial.restore();
    File data(scratch / "m/catalogue/data.mdb", File::Mode::kUpdate);
    const uint64_t offset = page * sysconf(_SC_PAGESIZE) + bit / 8;
    uint8_t byte = 0;
    data.read(offset, &byte, 1);
    byte ^= 1 << bit % 8;
    data.write(offset, &byte, 1);
    refused += trial.judge(round) != 0 ? 1 : 0;
  }
  CHECK(refused > 10);
}

}  // namespace catena::test
