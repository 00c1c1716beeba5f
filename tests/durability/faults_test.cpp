// Every command that writes, under failed calls, power cuts, kills and a full disk.
#include <catch2/catch.hpp>

#include <format>

#include "engine/upkeep/verify.h"
#include "store/files/directory.h"
#include "store/files/format.h"
#include "tests/support/faults.h"
#include "tests/support/models.h"
#include "tests/support/skip.h"

namespace catena::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

// What is in disk/m or disk/out, which must be sound; 0 for nothing.
uint64_t sound_digest(const Scratch& scratch) {
  uint64_t digest = 0;
  for (const char* model : {"disk/m", "disk/out"}) {
    if (!is_model(scratch / model)) continue;
    REQUIRE_THAT(verify(scratch / model), Catch::Equals(std::vector<std::string>{}));
    digest = checksum(export_of(scratch / model), digest);
  }
  if (fs::is_regular_file(scratch / "disk/out"))
    digest = checksum(read_file(scratch / "disk/out"), digest);
  return digest;
}

}  // namespace

TEST_CASE("each command leaves the old model or the new, whatever fails", "[faults][soak]") {
  const std::string command =
      GENERATE("cattrain disk/out first.txt", "cattrain disk/m new.txt", "catstore compact disk/m",
               "catstore forget disk/m hunter2", "catstore copy disk/m disk/out",
               "catstore import disk/out export", "catexport disk/m -o disk/out",
               "catstore merge disk/out disk/m shard", "cattask learn disk/m new rows.csv",
               "cattask remove disk/m old");
  CAPTURE(command);
  Scratch scratch;
  fs::create_directory(scratch / "disk");
  train_small(scratch, "disk/m", 1);
  scratch.write("new.txt", babble(5, 200));
  scratch.write("rows.csv", "x,label\n1,a\n2,a\n8,b\n9,b\n");
  scratch.must("cattask learn disk/m old rows.csv");
  scratch.must("catexport disk/m -o export && cp -r disk start");
  scratch.must("cattrain shard --vocabulary-from disk/m new.txt");
  const uint64_t before = sound_digest(scratch);
  scratch.must(command);
  const uint64_t after = sound_digest(scratch);
  const std::string trained = command.starts_with("cattrain disk/m") ? "disk/m" : "disk/out";
  const uint64_t learned = command.starts_with("cattrain") ? learned_digest(scratch, trained) : 0;

  const auto check = [&](bool finished) {
    const uint64_t found = sound_digest(scratch);
    REQUIRE((found == after || (found == before && !finished)));
  };
  copy_tree(scratch / "start", scratch / "disk");
  CHECK(fail_each_call(scratch, command, [&](const Outcome& outcome) {
          INFO(outcome.err);
          REQUIRE(outcome.status <= 1);
          if (outcome.err.find("goes on from there") == std::string::npos)
            return check(outcome.status == 0);
          // Short of memory, training saves how far it has come.
          sound_digest(scratch);
          scratch.must(command);
          REQUIRE(learned_digest(scratch, trained) == learned);
        }) > 5);
  CHECK(cut_power_everywhere(scratch, command, [&](const PowerCut& cut) { check(cut.finished); }) >
        10);
}

TEST_CASE("training that is killed again and again ends with the unbroken model",
          "[faults][soak]") {
  Scratch scratch;
  scratch.write("a", babble(1, quick_or_full(60'000, 200'000)));
  scratch.write("b", babble(2, quick_or_full(40'000, 100'000)));
  const std::string inputs =
      std::format("a b --passes 2 --preset {}", GENERATE("default", "paper"));
  scratch.must("cattrain whole " + inputs);
  const uint64_t unbroken = learned_digest(scratch, "whole");

  std::mt19937_64 random(3);
  uint64_t kills = 0;
  for (uint64_t patience = 30; kills < quick_or_full(5, 500) || is_model(scratch / "m");) {
    // Only in the foreground does timeout wait until the learner is dead.
    const Outcome outcome = scratch.run(std::format(
        "timeout --foreground --preserve-status -s KILL {} cattrain m {} --checkpoint-every 0",
        (1 + random() % patience) / 1000.0, inputs));
    INFO(outcome.err);
    if (outcome.status == 0) {
      REQUIRE(learned_digest(scratch, "m") == unbroken);
      fs::remove_all(scratch / "m");
      patience = 30;
      continue;
    }
    REQUIRE(outcome.status == 128 + 9);
    if (is_model(scratch / "m"))
      REQUIRE_THAT(verify(scratch / "m"), Catch::Equals(std::vector<std::string>{}));
    ++kills;
    patience += patience / 10;  // so that a slow machine gets there too
  }
}

TEST_CASE("a full disk loses nothing, and training goes on once there is room", "[faults]") {
  Scratch scratch;
  if (scratch.run("mkdir disk && unshare -rm mount -t tmpfs none disk").status != 0) {
    return report_skip("this user may not mount a small file system");
  }
  scratch.write("a", babble(1, 3'000));
  scratch.write("b", babble(2, 60'000));
  scratch.write("script", R"(
    set -e
    mount -t tmpfs -o size=600k none disk
    cattrain disk/m a
    cattrain disk/m b --checkpoint-every 0 && exit 1
    catstore verify disk/m
    cat /dev/zero > disk/filler || true
    catinspect disk/m
    for command in 'catstore compact disk/m' 'cattrain disk/new a' 'catexport disk/m -o disk/e'; do
      $command && exit 1
    done
    ls disk | xargs | grep -x 'filler m'
    mount -o remount,size=100m disk
    cattrain disk/m b
    cp -r disk/m m)");
  CHECK_THAT(scratch.must("unshare -rm bash script").err,
             Contains("No space left on device; free some space"));
  scratch.must("cattrain whole a b");
  CHECK(learned_digest(scratch, "m") == learned_digest(scratch, "whole"));
}

}  // namespace catena::test
