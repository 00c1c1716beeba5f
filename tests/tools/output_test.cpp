// What the tools do when their output cannot be written, and that what they write stays text.
#include <catch2/catch.hpp>
#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;

std::string lines_of_babble(int count) {
  std::string text;
  for (int line = 0; line < count; ++line) text += babble(line, 50) + "\n";
  return text;
}

}  // namespace

TEST_CASE("training goes on to its checkpoint when nobody reads standard error", "[tools]") {
  const Scratch scratch;
  scratch.write("a.txt", lines_of_babble(500));
  scratch.write("b.txt", "held out");
  const std::string train = " a.txt --test b.txt --test-every 2000";
  scratch.must("cattrain heard" + train);
  // Descriptor 3 is a pipe whose reader has already left.
  const std::string gone = "exec 3> >(:); wait $!; cattrain m" + train;
  const auto [command, status] =
      GENERATE_COPY(table<std::string, int>({{gone + " 2>&3", 0},
                                             {gone + " 2>&3 >&3", 128 + SIGPIPE},
                                             {"cattrain m" + train + " 2>&- <&-", 0}}));
  CAPTURE(command);
  CHECK(scratch.run(command).status == status);
  scratch.must("catstore verify m");
  CHECK((export_of(scratch / "m") == export_of(scratch / "heard")));
}

TEST_CASE("a closed standard output is an error, and harms no model", "[tools]") {
  const Scratch scratch;
  scratch.write("a.txt", lines_of_babble(50));
  const Outcome outcome = scratch.run("cattrain m a.txt >&-");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("standard output"));
  scratch.must("catstore verify m");
}

TEST_CASE("a limit on the size of files is an error that leaves nothing behind", "[tools]") {
  const Scratch scratch;
  scratch.write("a.txt", lines_of_babble(500));
  scratch.must("cattrain m a.txt");
  const std::string before = scratch.must("ls -A").out;
  const std::string command =
      GENERATE("catexport m -o out.jsonl", "catexport m -o out.catena", "catstore copy m out",
               "cateval m a.txt --report out.html", "cattrain out a.txt");
  CAPTURE(command);
  const Outcome outcome = scratch.run("ulimit -f 4; " + command);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("File too large"));
  CHECK(scratch.must("ls -A").out == before);
}

TEST_CASE("an export's name never promises a format that it does not hold", "[tools]") {
  const Scratch scratch;
  scratch.must("echo some text | cattrain m && mkdir a.b");
  for (const std::string name : {"x.arpa", "x.parquet", "x.json", "x.tsv.gz", "x.ARPA"}) {
    const Outcome outcome = scratch.run("catexport m -o " + name);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(name + ": catexport writes no such format"));
    CHECK_FALSE(std::filesystem::exists(scratch / name));
  }
  for (const std::string name :
       {"x", "a.b/x", ".x", "x.catena", "x.bak", "x.2027-01-05", "x.v2", "x.arpa --format capnp"})
    CHECK(scratch.run("catexport m --json -o " + name).json()["format"] == "capnp");
}

TEST_CASE("control and direction-changing characters stay text in every output", "[tools]") {
  // ESC, DEL, CSI, the right-to-left override, isolate and mark, and the line separator.
  const std::string control = GENERATE("\x1b", "\x7f", "\xc2\x9b", "\xe2\x80\xae", "\xe2\x81\xa7",
                                       "\xe2\x80\x8f", "\xe2\x80\xa8");
  const std::string label = "a" + control + "z";
  const Scratch scratch;
  std::string text, rows;
  for (int i = 0; i < 200; ++i) text += "see " + label + " now\n";
  for (int i = 0; i < 8; ++i)
    rows += nlohmann::json{{"text", i % 2 == 0 ? "red " + label : "blue sky"},
                           {"label", i % 2 == 0 ? label : "other"}}
                .dump() +
            "\n";
  scratch.write(label + ".txt", text);
  scratch.write("rows.jsonl", rows);
  scratch.must("cattrain m *.txt && cattask learn m task rows.jsonl");

  for (const char* command :
       {"cattask predict m task rows.jsonl --explain", "cattask predict m task rows.jsonl --json",
        "cattask eval m task rows.jsonl", "cattask list m task", "catinspect m --top 100",
        "catinspect m --top 100 --json", "catpredict segment m *.txt",
        "catpredict segment m *.txt --json", "catpredict score m *.txt",
        "cateval m *.txt --by file --report r.html 2>&1 && cat r.html", "catexport m --format tsv",
        "catexport m --format tsv --table edges", "catexport m --format jsonl",
        "catexport m --format dot --depth 9 --top 99",
        "catexport m --format graphml --depth 9 --top 99"}) {
    CAPTURE(command);
    CHECK_THAT(scratch.must(command).out,
               !Contains(control) && (Contains("\\x") || Contains("\\u")));
  }
  CHECK(scratch.run("cattask predict m task rows.jsonl --json").json_lines()[0]["label"] == label);
}

}  // namespace catena::test
