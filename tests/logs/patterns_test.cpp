#include <catch2/catch.hpp>
#include <ranges>
#include <set>

#include "engine/concepts/log_comparison.h"
#include "engine/learning/log_learner.h"
#include "tests/logs/sample_logs.h"

namespace catena::test {
namespace {

using Texts = std::vector<std::string>;

Texts lines_in(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  return std::views::split(text, '\n') | std::ranges::to<Texts>();
}

struct Patterns {
  explicit Patterns(std::string_view log) { learn(log); }

  void learn(std::string_view log) {
    PatternLearner learner(table);
    LogLine line;
    for (const std::string& text : lines_in(log)) {
      line.assign(text);
      learner.learn(line);
    }
    table.check();
  }

  Texts templates() const {
    Texts texts;
    for (const PatternRef ref : table.all()) texts.push_back(table.template_text(ref));
    return texts;
  }

  std::vector<uint64_t> ids_of(std::string_view log) const {
    PatternMatcher matcher(table);
    LogLine line;
    std::vector<uint64_t> ids;
    for (const std::string& text : lines_in(log)) {
      line.assign(text);
      const PatternRef ref = matcher.match(line).pattern;
      ids.push_back(ref == kNoPattern ? 0 : table[ref].id);
    }
    return ids;
  }

  std::vector<Finding> diff(std::string_view log) const {
    LogComparison comparison(table);
    LogEvent event;
    for (uint64_t number = 0; const std::string& text : lines_in(log))
      comparison.add(event, text, ++number);
    comparison.judge(event);
    return comparison.findings();
  }

  ScratchPatterns scratch;
  PatternTable& table = scratch.table();
};

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
  return text;
}

TEST_CASE("spelling gives away times, numbers, addresses and paths", "[logs]") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"Mär  3 10:00:01 alpha cron[12]: job done", "<*> <*> cron[<*>]: job done"},
      {"2024-03-04 10:00:01,123 INFO took 15 ms", "<*> INFO took <*> ms"},
      {"seen at Fri Jun 17 07:07:00 UTC by me", "seen at <*> by me"},
      {"to db.example.org:5432 from fe80::1, ab:cd:12:ef", "to <*> from <*>, <*>"},
      {"open /etc/app.conf: can't, see https://example.org/a?b=c.", "open <*>: can't, see <*>."},
      {"id=deadbeef ok=true to=ann@example.org", "id=<*> ok=<*> to=<*>"},
      {"parse_utf8_header input/output", "parse_utf8_header input/output"},
      {"耗时15毫秒", "耗时<*>毫秒"},
  }));
  CHECK(Patterns(line).templates() == Texts{expected});
}

TEST_CASE("each kind of message gets one pattern, whatever its values", "[logs]") {
  ShopLog shop(GENERATE(range(1, 9)));
  const std::string log = shop.lines(800);
  Patterns patterns(log);
  INFO(Catch::Detail::stringify(patterns.templates()));
  const std::vector<uint64_t> ids = patterns.ids_of(log);
  CHECK(patterns.table.size() == ShopLog::kShopKinds);
  CHECK(std::set(std::from_range, std::views::zip(ids, shop.kinds)).size() == ShopLog::kShopKinds);
  CHECK(std::ranges::contains(patterns.templates(),
                              "<*> <*> shop[<*>]: session opened for user <*>"));
  CHECK(std::ranges::contains(patterns.templates(),
                              "<*> <*> shop[<*>]: order <*> placed by <*> for delivery"));

  patterns.learn(ShopLog(99, "Apr").lines(800) + shop.line("something else entirely"));
  CHECK(patterns.ids_of(log) == ids);
}

TEST_CASE("words that tell messages apart are not taken for values", "[logs]") {
  std::string log;
  for (const char* word :
       {"started", "stopped", "ready", "idle", "busy", "full", "slow", "old", "up"})
    log += std::format(R"({{"msg":"{}","app":"shop","env":"prod","zone":"west","n":1}})"
                       "\n",
                       word);
  for (const char* state : {"NEW", "READY", "RUNNING", "DONE", "LOST"})
    log += std::format("task 7 moved to state {}\n", state);
  for (const char* end : {"quickly", "slowly", "early", "late", "failed"})
    log += std::format("the nightly backup {}\n", end);
  const Texts templates = Patterns(log).templates();
  CHECK(templates.size() == 9 + 5 + 2);
  CHECK(templates.back() == "the nightly backup failed");
}

TEST_CASE("a template and its values give the line back, for any bytes", "[logs]") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const Texts parts{" ", " ",  " ",    "a",        "to", "user", "12", ":",   "=",   "\"", "[", "]",
                    "/", ".",  "é",    "10:00:01", "中", "\xff", ",",  "msg", "Jan", "ms", "(", ")",
                    "-", "\\", "INFO", "error",    "'",  "://",  "{",  "\t",  "ab",  "x1", "|"};
  std::string log = std::string(20'000, '=') + "\n" + std::string(20'000, 'x') + " y\n";
  for (int lines = 0; lines < 1500; ++lines, log += '\n')
    for (size_t left = random() % 14; left > 0; --left) log += parts[random() % parts.size()];
  Patterns patterns(log.substr(0, log.size() * 3 / 4));
  patterns.table.remove_stalest([&] { return patterns.table.size() <= 200; });
  patterns.table.pack();
  patterns.table.check();

  PatternMatcher matcher(patterns.table);
  LogLine line;
  for (const std::string& text : lines_in(log)) {
    line.assign(text);
    const LineMatch& match = matcher.match(line);
    std::string filled = match.text;
    for (size_t slot = match.slots.size(), at = filled.npos; slot-- > 0; --at)
      filled.replace(at = filled.rfind("<*>", at), 3, match.value(line, slot));
    REQUIRE(without_spaces(filled) == without_spaces(text));
  }
  CHECK_FALSE(patterns.diff(log).empty());
}

TEST_CASE("patterns and the sample depend neither on cuts nor on packing", "[logs]") {
  const std::string log = ShopLog(1).lines(300) + std::string(40'000, 'x') + "\nthe end";
  const auto learned = [&](size_t step) {
    ScratchPatterns scratch;
    std::string unfinished, result;
    const auto sample = [&](std::string_view line) { result += line; };
    for (size_t at = 0; at < log.size(); at += step) {
      LogLearner(scratch.table(), unfinished).read(std::string_view(log).substr(at, step), sample);
      scratch.table().pack();
    }
    LogLearner(scratch.table(), unfinished).end_document(sample);
    for (const PatternRef ref : scratch.table().all())
      result += std::format("{} {} {}", scratch.table()[ref].id, scratch.table()[ref].counts.lines,
                            scratch.table().encoded_template(ref));
    return result;
  };
  CHECK(learned(131) == learned(log.size()));
}

TEST_CASE("a new kind is one finding, and the alarming ones come first", "[logs]") {
  const Patterns patterns(ShopLog(1).lines(800));
  ShopLog today(2, "Apr");
  std::string log = today.lines(100);
  for (const char* user : {"ivan", "judy"})
    log += today.line(std::format("quota raised for user {}", user));
  log += today.lines(100);
  log += today.line("GET /orders/7 failed");
  const std::vector<Finding> findings = patterns.diff(log);
  REQUIRE(findings.size() == 2);
  const Finding &failure = findings[0], &quota = findings[1];
  REQUIRE(failure.spans.size() == 1);
  CHECK(failure.example.substr(failure.spans[0].begin) == "failed");
  CHECK(quota.template_text == "<*> <*> shop[<*>]: quota raised for user <*>");
  CHECK(std::tuple(quota.count, quota.first_line, quota.last_line) == std::tuple(2, 101, 102));
}

TEST_CASE("a known message is new when it first comes as an error", "[logs]") {
  const Patterns patterns("10:00:01 alpha INFO [main] dhcp: lease renewed\n");
  CHECK(patterns.diff("10:00:02 beta DEBUG [worker] dhcp: lease renewed\n").empty());
  CHECK(patterns.diff("10:00:02 alpha ERROR [main] dhcp: lease renewed\n").size() == 1);
}

TEST_CASE("a stack trace is one event", "[logs]") {
  const std::string trace = GENERATE(
      "java.io.IOException: Broken pipe\n\tat a.b.Out.write(Out.java:12)\n"
      "Caused by: java.net.SocketException: reset\n\tat a.b.Net.send(Net.java:3)\n\t... 4 more\n",
      "Traceback (most recent call last):\n  File \"app.py\", line 3, in run\n    cart[id]\n"
      "KeyError: 'id'\n",
      "\ngoroutine 1 [running]:\nmain.run(0x1)\n\t/src/main.go:12 +0x1d\nexit status 2\n");
  ShopLog shop(1);
  const bool first_is_known = GENERATE(false, true);
  Patterns patterns(shop.lines(400) + (first_is_known ? shop.line("request failed") : ""));
  std::string log;
  for (int i = 0; i < 3; ++i) {
    log += shop.lines(10);
    log += shop.line("request failed") + trace;
  }
  const std::vector<Finding> findings = patterns.diff(log);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].count == 3);
  CHECK(findings[0].first_line == 11);
  CHECK(findings[0].example.ends_with("request failed"));
  CHECK(findings[0].trace.back() == lines_in(trace).back());
  patterns.learn(log);
  CHECK(patterns.diff(log).empty());
}

TEST_CASE("a flood and a silence are reported, and another service's absence is not", "[logs]") {
  Patterns patterns(ShopLog(1).lines(1400));
  patterns.table.totals().source = 0;
  for (int i = 0; i < 500; ++i) patterns.learn("mail queued\nmail delivered to the relay\n");
  CHECK(patterns.diff(ShopLog(2).lines(GENERATE(5, 60, 3000))).empty());

  ShopLog today(3);
  std::string log;
  for (size_t i = 0; i < 700; ++i)
    for (size_t kind = i % 7, times = kind == 3 ? 20 : kind == 5 ? 0 : 1; times > 0; --times)
      log += today.line(today.message(kind));
  const std::vector<Finding> findings = patterns.diff(log);
  REQUIRE(findings.size() == 2);
  CHECK((findings[0].change == Finding::Change::kMore && findings[0].count == 2000));
  CHECK(findings[0].expected == Approx(100).epsilon(0.25));
  CHECK((findings[1].change == Finding::Change::kFewer && findings[1].count == 0));
  CHECK(findings[1].example.ends_with("cache refreshed"));
}

TEST_CASE("a comparison remembers a bounded number of new kinds", "[logs]") {
  const Patterns patterns("known\n");
  LogComparison comparison(patterns.table, 40);
  LogEvent event;
  size_t steady = 0;
  for (uint64_t i = 0; i < 676; ++i) {
    comparison.add(event, std::format("w{:c}{:c}", 'a' + i / 26, 'a' + i % 26), 2 * i + 1);
    comparison.add(event, "steady trouble", 2 * i + 2);
    steady += std::ranges::count(comparison.take_new(), "steady trouble", &Finding::example);
  }
  CHECK(steady == 1);
  CHECK(comparison.findings().size() <= 40);
}

}  // namespace
}  // namespace catena::test
