// Readers beside a learner: busy ones, stalled ones, and those that may not write.
#include <unistd.h>

#include <catch2/catch.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/support/faults.h"
#include "tests/support/models.h"

namespace catena::test {

using Catch::Contains;

TEST_CASE("eight readers and a copier see whole checkpoints throughout training",
          "[faults][soak]") {
  Scratch scratch;
  scratch.write("start", babble(1, 2'000));
  scratch.write("held-out", babble(2, 300));
  scratch.write("a", babble(3, 2'000));
  const uint64_t views = quick_or_full(10, 100);
  const Outcome outcome = scratch.must(std::format("views={}", views) + R"(
    cattrain m start >/dev/null
    watch() { until [ -e done ]; do "$@" || echo failed; done; }
    copy() { rm -rf c; catstore copy m c >/dev/null && catstore verify c >/dev/null; }
    look() { catstore verify m >/dev/null && cateval m held-out --json; }
    for i in 1 2 3 4 5 6 7 8; do watch look > seen$i & done
    watch copy > seen9 &
    feed() { for i in $(seq 5000); do cat a; (( $(sort -u seen* | wc -l) > views )) && break; done; }
    feed | cattrain m --checkpoint-every 0 >/dev/null; status=$?
    touch done; wait; cat seen*; exit $status)");
  CHECK_THAT(outcome.out, !Contains("failed"));
  const std::vector<nlohmann::json> seen = outcome.json_lines();
  CHECK(std::set(seen.begin(), seen.end()).size() > views);
}

TEST_CASE("readers work on a write-protected copy", "[faults]") {
  Scratch scratch;
  train_small(scratch, "m", 1);
  const std::string expected = scratch.must("cateval m first.txt --json").out;
  // Root heeds permissions only without its capabilities.
  const std::string as_user = geteuid() == 0 ? "setpriv --bounding-set -all " : "";
  scratch.must("cp -r m copy && chmod -R a-w copy");
  CHECK(scratch.must(as_user + "cateval copy first.txt --json").out == expected);
  scratch.must(as_user + "catstore verify copy");
  CHECK_THAT(scratch.run(as_user + "cattrain copy more.txt").err, Contains("Permission denied"));
  scratch.must("chmod -R u+w copy");
}

TEST_CASE("a reader that is stopped at any call blocks nothing, and goes on unharmed", "[faults]") {
  Scratch scratch;
  std::filesystem::create_directory(scratch / "disk");
  train_small(scratch, "disk/m", 1);
  const std::string read = "cateval disk/m first.txt --json --threads 1";
  std::set<std::string> scores;
  const auto meanwhile = [&] {
    scores = {scratch.must("timeout 60 " + read).out};
    scratch.must("for i in 1 2 3 4; do cat more.txt | timeout 60 cattrain disk/m || exit; done");
    scores.insert(scratch.must(read).out);
  };
  CHECK(stop_at_each_call(scratch, read, meanwhile, [&](const Outcome& outcome) {
          INFO(outcome.err);
          REQUIRE(scores.contains(outcome.out));
        }) > 10);
}

}  // namespace catena::test
