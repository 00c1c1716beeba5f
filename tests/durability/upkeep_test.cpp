#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <format>
#include <nlohmann/json.hpp>

#include "engine/learning/learner.h"
#include "engine/upkeep/exchange/importer.h"
#include "engine/upkeep/verify.h"
#include "store/catalogue/catalogue.h"
#include "store/catalogue/message.h"
#include "store/files/directory.h"
#include "tests/support/faults.h"
#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;

// Leaves free blocks, long texts and followers.
constexpr std::string_view kChurn = "--compose improve:-3 --recycle-every 2000 --recycle-below 2";

}  // namespace

TEST_CASE("an imported or compacted model evaluates and goes on learning alike", "[upkeep]") {
  Scratch scratch;
  scratch.write("a", babble(1, 50'000));
  scratch.write("b", babble(2, 5'000));
  scratch.must(std::format("cattrain m a {} --preset {}", kChurn, GENERATE("default", "paper")));
  const std::string value = babble(3, 2'500'000);
  Catalogue(scratch / "m").update([&](Transaction& change) { change.put("task/t", value); });

  scratch.must("catexport m -o e && catstore import imported e && catstore copy m compacted");
  const auto sizes = scratch.must("catstore compact compacted --json").json();
  CHECK(sizes["bytes_after"] < sizes["bytes_before"]);
  const std::string score =
      scratch.must("cateval m b --json && cattrain m a b -q --json | cut -d, -f1-8").out;
  for (const char* other : {"imported", "compacted"}) {
    CHECK((export_of(scratch / other) == read_file(scratch / "e")));
    CHECK(scratch
              .must(std::format(
                  "cateval {0} b --json && cattrain {0} a b -q --json | cut -d, -f1-8", other))
              .out == score);
    CHECK((export_of(scratch / other) == export_of(scratch / "m")));
    CHECK((Catalogue(scratch / other).get("task/t") == value));
    CHECK(verify(scratch / other).empty());
  }
  for (const char* command :
       {"catexport m -o e", "catstore import m e", "catstore copy m imported"})
    CHECK_THAT(scratch.run(command).err, Contains("exists already"));
}

TEST_CASE("a model that holds only catalogue values stays one", "[upkeep]") {
  Scratch scratch;
  ensure_model(scratch / "m");
  Catalogue(scratch / "m").update([&](Transaction& change) { change.put("key", "value"); });
  scratch.must("catstore verify m && catstore compact m && catexport m | catstore import n -");
  CHECK(Catalogue(scratch / "n").get("key") == "value");
  scratch.must("echo some text | cattrain n --preset paper");
}

TEST_CASE("a damaged export is refused, and leaves nothing behind", "[upkeep]") {
  Scratch scratch;
  scratch.write("a", babble(1, 5'000));
  scratch.must("cattrain m a && catexport m -o e && zstd -dc < e > bare");
  const auto refusal = [&](std::string_view make) {
    const Outcome outcome = scratch.run(std::format("({}) > bad; catstore import n bad", make));
    CHECK(outcome.status == 1);
    CHECK_FALSE(identify(scratch / "n"));
    return outcome.err;
  };
  CHECK_THAT(refusal("head -c -1 e"), Contains("bad: "));
  CHECK_THAT(refusal("head -c -8 bare"), Contains("cut short"));
  CHECK_THAT(refusal("cat e e"), Contains("follows its end"));
  CHECK_THAT(refusal("LC_ALL=C sed s/history/histora/ bare"), Contains("checksum"));
  CHECK_THAT(refusal("cat a"), Contains("is not a Catena export"));
  CHECK_THAT(refusal("true"), Contains("is not a Catena export"));
}

TEST_CASE("whatever the importer accepts is a model that can learn", "[upkeep][soak]") {
  Scratch scratch;
  scratch.write("a", babble(1, 1'500));
  scratch.must("cattrain m a --compose improve:-3");
  const std::vector<std::string> whole = items_of(scratch, "m");
  const std::string more = babble(2, 4'000);
  uint64_t accepted = 0;
  const uint64_t rounds = quick_or_full(400, 20'000);
  for (uint64_t seed = 0; seed < rounds; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    std::vector<std::string> items = whole;
    std::string& item = items[random() % items.size()];
    for (uint64_t edits = 1 + random() % 3; edits > 0; --edits)
      item[random() % item.size()] ^= random() % 2 == 0 ? 1 << random() % 8 : random();

    Importer importer(Store::in_memory());
    MutableModel* model = nullptr;
    try {
      for (const std::string& bytes : items)
        importer.take(Message(bytes).root<schema::ExportItem>());
      model = importer.finish();
    } catch (const CorruptData&) {
    } catch (const kj::Exception&) {
    }
    if (model == nullptr) continue;
    ++accepted;
    Learner learner(*model);
    learner.read(more);
    learner.end_document();
    REQUIRE_NOTHROW(check_model(*model));
  }
  CHECK(accepted > 0);
  CHECK(accepted < rounds * 3 / 4);
}

TEST_CASE("verify names a broken invariant, though every checksum holds", "[upkeep]") {
  Scratch scratch;
  scratch.write("a", babble(1, 5'000));
  scratch.must("cattrain m a");
  std::string flaw;
  {
    MutableModel model(Store::open(scratch / "m"));
    Records& records = model.records();
    const CategoryId id = records.vocabulary.find(" ");
    EdgeGroup* const groups = records.graph.groups(id);
    REQUIRE(groups[0].size > 1);
    const auto breaking = [&](const char* name, const std::function<void()>& change) {
      SECTION(name) {
        flaw = name;
        change();
      }
    };
    breaking("missing or repeated",
             [&] { records.graph.edit(groups[0]).targets[0] = CategoryId(1 << 30); });
    breaking("order of weight", [&] { records.graph.edit(groups[0]).weights[0] = 0; });
    breaking("overlaps", [&] { groups[1] = groups[0]; });
    breaking("edges are miscounted", [&] { records.graph.count_edges(1); });
    breaking("neither used nor free", [&] { records.graph.pool().allocate(1, 1); });
    breaking("trie does not lead", [&] { records.vocabulary[id].text = '#'; });
    breaking("ahead of the clock", [&] { records.vocabulary[id].last_seen = 1'000'000; });
    breaking("fitted number", [&] { records.rank_weights->evidence[0] = -20; });
    breaking("window", [&] { model.stream().window.push_back({id, 7, 7}); });
    model.checkpoint();
  }
  const Outcome outcome = scratch.run("catstore verify m --json");
  CHECK(outcome.status == 1);
  CHECK_THAT(nlohmann::json::parse(outcome.out)["problems"][0].get<std::string>(), Contains(flaw));
}

TEST_CASE("an export that is interrupted leaves no file", "[upkeep]") {
  Scratch scratch;
  scratch.write("a", babble(1, 300'000));
  scratch.must("cattrain m a && mkdir disk");
  const uint64_t stops = stop_at_each_call(
      scratch, "catexport m -o disk/e.jsonl", [&] { scratch.must("kill -TERM $(cat process)"); },
      [&](const Outcome& outcome) {
        CHECK(outcome.status == 128 + SIGTERM);
        CHECK(scratch.must("rm -f disk/e.jsonl; ls disk").out.empty());
      });
  CHECK(stops > 3);
}

TEST_CASE("the text formats keep awkward text as text", "[upkeep]") {
  Scratch scratch;
  std::string text;
  for (int line = 0; line < 30; ++line) text += "=1+@x\t-\"q\\N <b>&lt;\xff\x1b\xef\xbf\xbf\n";
  scratch.write("a", text);
  const auto totals = scratch.must("cattrain m a --compose bound:4 --json").json();

  const auto lines = scratch.must("catexport m --format jsonl").json_lines();
  CHECK(lines.size() == totals["categories"]);
  size_t edges = 0;
  for (const auto& line : lines)
    for (const auto& group : line["groups"]) edges += group["edges"].size();
  CHECK(edges == totals["edges"]);
  CHECK(std::ranges::count(lines, "ff", [](const auto& line) { return line.value("hex", ""); }) ==
        1);

  scratch.must("catexport m -o c.tsv && catexport m -o e.tsv --table edges");
  CHECK(scratch.must("awk -F'\\t' 'NF == 6' c.tsv | wc -l").json() == lines.size() + 1);
  CHECK(scratch.must("awk -F'\\t' 'NF == 5' e.tsv | wc -l").json() == edges + 1);
  CHECK(scratch.run("(cut -f2 c.tsv; cut -f1,3 e.tsv | tr '\\t' '\\n') | grep -E '^ *[-=+@\"]'")
            .out.empty());
  CHECK_THAT(read_file(scratch / "c.tsv"),
             Contains("\t'=\t") && Contains("\t\\xff\t") && Contains("\t\\\\\t"));

  const std::string centres =
      "--node '<' --node '\"' --node '\\' --node $'\\xef\\xbf\\xbf' --depth 9";
  scratch.must("catexport m -o g.graphml " + centres);
  CHECK(scratch.must("xmllint --xpath 'string(//*[@key=\"text\"])' g.graphml").out == "<\n");
  CHECK_THAT(scratch.must("catexport m --format dot " + centres).out,
             Contains(R"([label="&#34;\\&#34;&#34;"])") && Contains(R"([label="&#34;\\\\&#34;"])"));
  CHECK_THAT(scratch.run("catexport m --format dot --node nowhere").err,
             Contains("not a category"));
  CHECK(scratch.run("catexport m --format tsv --node x").status == 2);
  CHECK_THAT(scratch.must("catexport m --format graphml --node $'\\n' --depth 0").out,
             Contains(R"(<data key="text">\n</data><data key="hex">0a</data>)"));
  CHECK(scratch.must("catexport m -o C.TSV --json").json()["format"] == "tsv");
  for (const char* name : {"c.csv", "c.json", "c.tsv.gz"})
    CHECK(scratch.run(std::format("catexport m -o {}", name)).status == 2);
}

}  // namespace catena::test
