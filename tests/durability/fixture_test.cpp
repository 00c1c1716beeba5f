// format-1.tar.zst holds a model, its export, and the texts that it learned. It is never made
// again: if this test fails, people's models have stopped opening. Only what is stored is checked,
// since scoring may change.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "engine/model/model.h"
#include "store/files/format.h"
#include "tests/support/models.h"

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

  std::map<std::string, uint32_t> counted;
  for (const std::string& text : {read_file(scratch / "a"), read_file(scratch / "b")}) {
    for (size_t at = 0; at < text.size(); ++at)
      for (size_t size = 1; size <= 9 && at + size <= text.size(); ++size)
        ++counted[text.substr(at, size)];
  }
  const Model model(scratch / "m");
  const CountTrie& counts = model.records().counts;
  CHECK(counts.size() == counted.size());
  CHECK(std::ranges::all_of(counted, [&](const auto& string) {
    const CountNode* found = counts.find(string.first);
    return found != nullptr && found->count == string.second;
  }));

  scratch.write("more.csv", rows(101, 4));
  const std::string predict = "cattask predict m level more.csv";
  CHECK(scratch.must(predict).out == "high\nlow\nhigh\nlow\n");

  scratch.write("c", babble(3, 1'000));
  const auto grown = scratch.must("cattrain m a b c --json").json();
  CHECK(grown["skipped_bytes"] == counts.bytes_counted());
  CHECK(grown["episodes"] > totals["episodes"]);
  scratch.must("cattask learn m level more.csv --add && catstore verify m");
  CHECK(scratch.must(predict).out == "high\nlow\nhigh\nlow\n");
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
