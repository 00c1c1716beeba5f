#include <catch2/catch.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/logs/sample_logs.h"
#include "tests/support/background.h"
#include "tests/support/models.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using nlohmann::json;

struct Shop : Scratch {
  Shop() {
    write("monday.log", ShopLog(1).lines(600));
    must("cattrain m --preset log monday.log");
  }
  void append(std::string_view name, std::string_view text) const {
    std::ofstream(*this / name, std::ios::app) << text;
  }
  std::string patterns(std::string_view model) const {
    return must(std::format("catlog patterns {} --json", model)).out;
  }

  ShopLog today{2, "Apr"};
};

TEST_CASE_METHOD(Shop, "catlog lists patterns, parses lines and checks for new kinds", "[logs]") {
  const std::vector<json> listed = run("catlog patterns m --json").json_lines();
  REQUIRE(listed.size() == ShopLog::kShopKinds);
  CHECK(listed.front()["count"] > listed.back()["count"]);

  write("today.log",
        "Apr  1 10:00:00 gamma shop[7]: order 12 placed by Jo van Dam for delivery\r\n\n"
        "Apr  1 10:00:01 gamma shop[7]: disk \"3\" is \x1b[2Jfull \xff");
  const std::vector<json> parsed = run("catlog parse m today.log --json").json_lines();
  REQUIRE(parsed.size() == 3);
  CHECK(parsed[0]["values"] == json{"Apr  1 10:00:00", "gamma", "7", "12", "Jo van Dam"});
  CHECK(std::ranges::contains(listed, parsed[0]["pattern"],
                              [](const json& p) { return p["pattern"]; }));
  CHECK((parsed[2]["line"] == 3 && parsed[2]["known"] == false && parsed[2]["pattern"].is_null()));
  CHECK_FALSE(must("catlog parse m today.log; catlog diff m today.log").out.contains('\x1b'));

  const Outcome check = run("catlog diff m today.log --fail-on-new --json");
  CHECK(check.status == 1);
  CHECK(json::parse(check.out)["first_line"] == 3);
  CHECK(must("catlog diff m monday.log --fail-on-new").out.empty());
  CHECK_THAT(run("cattrain plain monday.log; catlog diff plain monday.log").err,
             Catch::Contains("--preset log"));
}

TEST_CASE_METHOD(Shop, "services that share a model are not missed in each other's logs",
                 "[logs]") {
  must("for i in $(seq 300); do echo mail $i queued; echo relay answered; done > mail.log");
  must("cattrain m mail.log");
  CHECK(must("catlog diff m mail.log; catlog diff m monday.log").out.empty());
}

TEST_CASE("in a JSON log, a line that is not JSON is an event", "[logs]") {
  const Scratch scratch;
  std::string quiet = "starting up\n";
  for (int i = 0; i < 200; ++i)
    quiet += std::format(R"({{"level":"INFO","msg":"user {} signed in","n":{}}})"
                         "\n",
                         i, i * 7);
  scratch.write("quiet.log", quiet);
  scratch.write("today.log", R"({"level":"INFO","msg":"user 5 signed in","n":1}

{"level":"INFO","msg":"certificate has expired\n\tat Tls.check","n":2}
panic: runtime error: index out of range
{"level":"INFO","msg":"user 6 signed in","n":3}
)");
  const std::string field = GENERATE(" --field msg", "");
  scratch.must("cattrain m --preset log quiet.log" + field);
  for (const std::string command : {"catlog diff m today.log", "catlog watch m < today.log",
                                    "catpredict score m today.log --threshold 2"}) {
    std::set<int> lines;
    for (const json& row : scratch.run(command + field + " --json").json_lines())
      lines.insert(row.value("first_line", row.value("line", 0)));
    CHECK(lines == std::set{3, 4});
  }
  CHECK_THAT(scratch.run("catlog diff m today.log --field mgs").err, Catch::Contains("mgs"));
}

TEST_CASE_METHOD(Shop, "watch follows rotation, truncation and checkpoints", "[logs]") {
  write("app.log", today.line("old trouble") + today.lines(9));
  const Background watch(*this, "catlog watch m app.log --json > rows & echo $! > pid; wait");
  const auto rows = [&] { return run("cat rows").json_lines(); };
  const auto await_row = [&](std::string_view message, int line) {
    REQUIRE(eventually([&] { return run("cat rows").out.contains(message); }));
    CHECK(rows().back()["first_line"] == line);
  };
  await_row("old trouble", 1);
  append("app.log", today.line("old trouble") + today.line("disk is full"));
  await_row("disk is full", 12);

  must("mv app.log app.log.1; touch app.log");
  append("app.log", today.lines(2) + today.line("queue overflowed"));
  await_row("queue overflowed", 3);
  append("app.log.1", today.line("written late"));
  await_row("written late", 13);
  write("app.log", today.lines(20) + today.line("longer than before"));
  await_row("longer than before", 21);

  // That the watcher has the new checkpoint shows in a model that knows less.
  must("echo nothing | cattrain other --preset log; mv m m.old; mv other m");
  REQUIRE(eventually([&] {
    append("app.log", today.line("cache refreshed"));
    return run("cat rows").out.contains("cache refreshed");
  }));
  must("kill $(cat pid); while kill -0 $(cat pid); do sleep 0.05; done");
  std::vector<json> old = rows();
  std::erase_if(old, [](const json& row) { return !row.dump().contains("old trouble"); });
  REQUIRE(old.size() == 2);
  CHECK((old[0]["change"] == "new" && old[1]["change"] == "more" && old[1]["count"] == 2));
}

TEST_CASE_METHOD(Shop, "patterns survive export, compacting and merging", "[logs]") {
  must("catexport m -o m.catena; catstore import copy m.catena; catstore compact copy");
  CHECK(patterns("copy") == patterns("m"));
  write("tuesday.log", today.lines(600) + today.line("one more kind"));
  must("cattrain t --preset log tuesday.log; catstore merge both m t; catstore verify both");
  must("cattrain m tuesday.log; cattrain copy tuesday.log");
  CHECK(learned_digest(*this, "copy") == learned_digest(*this, "m"));
  const auto counts = [&](std::string_view model) {
    std::map<std::string, int> found;
    for (const json& row : run(std::format("catlog patterns {} --json", model)).json_lines())
      found[row["template"]] = row["count"];
    return found;
  };
  CHECK(counts("both") == counts("m"));
}

TEST_CASE_METHOD(Shop, "forget takes a text out of templates and examples", "[logs]") {
  write("leak.log",
        today.line("vault unlocked with swordfish today") + today.line("key is zq81xv77k2"));
  must("cattrain m leak.log; catstore forget m swordfish; catstore forget m zq81xv77k2");
  CHECK(run("grep -rlaE 'swordfish|zq81xv' m").out.empty());
  CHECK_THAT(patterns("m"), Catch::Contains("vault unlocked with <*> today"));
  CHECK(must("catstore verify m >&2; catlog diff m leak.log").out.empty());
}

TEST_CASE("at its budget a model drops the patterns seen longest ago", "[logs]") {
  const Scratch scratch;
  std::mt19937 random(1);
  std::string log;
  for (int i = 0; i < 9000; ++i) {
    for (int letter = 1; letter <= 80; ++letter)
      log += letter % 8 == 0 ? ' ' : static_cast<char>('g' + random() % 20);
    log += "\nheartbeat\n";
  }
  scratch.write("noise.log", log);
  scratch.must("cattrain m --preset log --memory 32M noise.log; catstore verify m");
  const std::vector<json> kept = scratch.run("catlog patterns m --json").json_lines();
  CHECK((kept.size() > 100 && kept.size() < 9000));
  CHECK((kept[0]["pattern"] == 2 && kept[0]["count"] == 9000 && kept.back()["pattern"] == 9001));
}

TEST_CASE_METHOD(Shop, "score sees odd wording past months, digits and long prefixes", "[logs]") {
  const std::string usual = "session opened for user alice, session closed for user bob, ";
  write("today.log", today.lines(200) +
                         today.line("GET /v1/admin/export-2024/customers took 3 ms") +
                         today.line(usual + usual + usual + usual + "No space left on device") +
                         today.line("磁盘3已满无法写入"));
  const std::vector<json> odd =
      run("catpredict score m today.log --threshold 2 --json").json_lines();
  REQUIRE(odd.size() == 3);
  CHECK(odd[0]["line"] == 201);
  CHECK_THAT(odd[0]["spans"].dump(), Catch::Contains("customers"));
  CHECK_THAT(odd[1]["spans"].dump(), Catch::Contains("space"));
  CHECK_THAT(odd[2]["spans"].dump(), Catch::Contains("已满无法写入"));
}

}  // namespace
}  // namespace catena::test
