// format-1.tar.zst holds a model, its export, and the texts that it learned. It is never made
// again: if this test fails, people's models have stopped opening. Only what is stored is checked,
// since scoring may change.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "engine/model/model.h"
#include "store/files/format.h"
#include "tests/support/faults.h"
#include "tests/support/models.h"
#include "tests/support/plain_counts.h"

namespace catena::test {
namespace {

constexpr std::string_view kFolder = CATENA_SOURCE_DIR "/tests/durability";

std::string rows(int first, int count) {
  std::string table = "x,y,label\n";
  for (int row = first; row < first + count; ++row)
    table +=
        std::format("{},{},{}\n", row % 2 * 10 + row % 3, row % 5, row % 2 == 0 ? "low" : "high");
  return table;
}

}  // namespace

TEST_CASE("a model of format 1 opens, holds what it held, and goes on learning", "[fixture]") {
  Scratch scratch;
  scratch.must(std::format("tar -xf '{}/format-1.tar.zst' && ls m/*.journal", kFolder));
  scratch.must("catstore verify m && catstore import imported m.catena");
  CHECK((export_of(scratch / "imported") == export_of(scratch / "m")));

  const auto totals = scratch.must("catinspect m --json").json();
  CHECK(totals["episodes"] == 836);
  CHECK(totals["categories"] == 216);
  CHECK(totals["edges"] == 1250);
  const auto node = scratch.must("catinspect m o --json").json();
  CHECK(node["frequency"] == 13);
  CHECK(node["groups"][0]["edges"][0]["text"] == "cé");
  CHECK(node["groups"][0]["edges"][0]["weight"] == Approx(0.01001).margin(1e-5));

  const Model model(scratch / "m");
  const Counts& counts = model.records().counts;
  // Format 1 did not count the first line of a document among the starts of lines.
  AllCounts found = all_counts(counts);
  AllCounts expected = plain_counts(counts, {read_file(scratch / "a"), read_file(scratch / "b")});
  CHECK(found.back().size() > expected.back().size() - 16);
  found.back() = expected.back() = {};
  CHECK((found == expected));

  scratch.write("more.csv", rows(101, 4));
  const std::string predict = "cattask predict m level more.csv";
  CHECK(scratch.must(predict).out == "high\nlow\nhigh\nlow\n");

  scratch.write("c", babble(3, 1'000));
  const auto grown = scratch.must("cattrain m a b c --json").json();
  CHECK(grown["skipped_bytes"] == counts.totals().bytes);
  CHECK(grown["episodes"] > totals["episodes"]);
  scratch.must("cattask learn m level more.csv --add && catstore verify m");
  CHECK(scratch.must(predict).out == "high\nlow\nhigh\nlow\n");
}

// format-1-kinds.tar.zst was written by release 0.1.0 too. `paper` has gaps between its ids, the
// task `second` has borrowed from `first`, and `stopped` was interrupted in 300 copies of `c`.
TEST_CASE("every kind of model of format 1 opens whole, and so does its export", "[fixture]") {
  Scratch scratch;
  scratch.must(std::format("tar -xf '{}/format-1-kinds.tar.zst'", kFolder));
  const std::string files = scratch.must("md5sum {paper,tasks}/{*.arena,*/data.mdb}").out;
  for (const std::string name : {"paper", "tasks"}) {
    scratch.must(std::format("catstore verify {0} && catstore import new-{0} {0}.catena", name));
    CHECK((export_of(scratch / ("new-" + name)) == export_of(scratch / name)));
  }
  const auto paper = scratch.must("catinspect paper --json").json();
  CHECK(paper["categories"] == 24);
  CHECK(paper["edges"] == 561);
  CHECK(paper["settings"]["compose"] == "bound:3");
  CHECK(scratch.must("cattask predict tasks second new.csv").out == read_file(scratch / "answers"));
  CHECK(scratch.must("md5sum {paper,tasks}/{*.arena,*/data.mdb}").out ==
        files);  // readers write nothing

  CHECK_THAT(scratch.must("catstore compact tasks").err, Catch::Contains("upgrading"));
  CHECK(scratch.must("catstore compact tasks").err.empty());
  CHECK((export_of(scratch / "tasks") == export_of(scratch / "new-tasks")));
  CHECK(scratch.must("cattask predict tasks second new.csv").out == read_file(scratch / "answers"));

  scratch.must("for i in $(seq 300); do cat c; done > long");
  CHECK_THAT(scratch.must("cattrain stopped long").err, Catch::Contains("upgrading"));
  const std::string text = read_file(scratch / "long");
  CHECK(Model(scratch / "stopped").records().counts.totals().bytes == text.size());
  CHECK(scratch.must("catinspect stopped 'a ' --json").json()["count"] ==
        occurrences_in(text, "a "));
  scratch.must("catstore verify stopped");
}

TEST_CASE("a file that format 1 had learned can be trimmed once a run has seen it", "[fixture]") {
  Scratch scratch;
  scratch.must(std::format("tar -xf '{}/format-1-kinds.tar.zst' && cattrain tasks c", kFolder));
  const uint64_t before = Model(scratch / "tasks").records().counts.totals().bytes;
  scratch.must("(tail -n +20 c; echo 'one new line') > trimmed && cattrain tasks trimmed");
  CHECK(Model(scratch / "tasks").records().counts.totals().bytes == before + 13);
}

TEST_CASE("an upgrade leaves the old format or the new, whatever fails", "[fixture][faults]") {
  Scratch scratch;
  scratch.must(std::format(
      "mkdir disk && tar -xf '{}/format-1.tar.zst' -C disk m && cp -r disk start", kFolder));
  const std::string whole = export_of(scratch / "disk/m");
  const auto check = [&](bool finished) {
    REQUIRE((export_of(scratch / "disk/m") == whole));
    if (finished)
      REQUIRE_FALSE(Records::is_format_1(Snapshot(scratch / "disk/m").region("totals")));
  };
  const std::string command = "catstore compact disk/m";
  CHECK(fail_each_call(scratch, command, [&](const Outcome& run) { check(run.status == 0); }) > 10);
  copy_tree(scratch / "start", scratch / "disk");
  CHECK(cut_power_everywhere(scratch, command, [&](const PowerCut& cut) { check(cut.finished); }) >
        10);
}

// Run by name, once for each new format.
TEST_CASE("write the fixture of this format", "[.]") {
  Scratch scratch;
  scratch.write("a", babble(1, 1'500));
  scratch.write("b", babble(2, 100));
  scratch.write("rows.csv", rows(0, 20));
  const std::string archive = std::format("{}/format-{}.tar.zst", kFolder, kFormatVersion);
  REQUIRE_FALSE(std::filesystem::exists(archive));
  scratch.must(
      "cattrain m a && cattrain m b && cattask learn m level rows.csv && catexport m -o m.catena");
  scratch.must(std::format(
      "tar -caf '{}' --owner=0 --group=0 --numeric-owner --exclude lock.mdb a b m m.catena",
      archive));
}

}  // namespace catena::test
