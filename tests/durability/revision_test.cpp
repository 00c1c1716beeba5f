// Files that have changed since they were learned, and text that merely recurs.
#include <catch2/catch.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <random>

#include "engine/training/resume/overlap.h"
#include "engine/training/trainer.h"
#include "tests/support/faults.h"
#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;
using Lines = std::vector<std::string>;

// A shell's history, drawn from so many different commands.
Lines history(uint64_t seed, size_t count, uint64_t commands) {
  std::mt19937_64 random(seed);
  Lines lines(count);
  for (std::string& line : lines)
    line = std::format("make target{} --jobs 2\n", random() % commands);
  return lines;
}

std::string text_of(std::span<const std::string> lines) {
  return lines | std::views::join | std::ranges::to<std::string>();
}

// A model that learns bytes, quickly.
class Learning {
 public:
  // One run over files with these texts. Returns how many bytes it learned.
  uint64_t learn(const std::vector<std::string>& texts, uint32_t passes = 1, uint64_t stop_at = 0) {
    TrainingPlan plan;
    plan.passes = passes;
    for (const std::string& text : texts)
      plan.inputs.push_back(scratch_.write(std::to_string(plan.inputs.size()), text));
    const uint64_t before = model.records().clock->characters;
    chances = 0;
    Trainer(model, plan).run({[&] { return ++chances == stop_at; }});
    return model.records().clock->characters - before;
  }

  double share_of(const std::string& text) const {
    struct : TextSink {
      void text(std::string_view /*piece*/) override {}
    } nowhere;
    Overlap overlap(model, nowhere);
    read_text(std::vector{scratch_.write("test", text)}, model.reading({}), overlap);
    return overlap.finish().share();
  }

  MutableModel model{Store::in_memory(),
                     {{"preset", "paper"}, {"compose", "none"}, {"bytes", "true"}}};
  uint64_t chances = 0;  // to stop, in the last run

 private:
  Scratch scratch_;
};

}  // namespace

TEST_CASE("a history that is trimmed as it grows teaches each command once", "[revision]") {
  const auto [kept, commands] = GENERATE(table<size_t, uint64_t>(
      {{12, 1000}, {500, 20}, {500, 100'000}, {2000, 50}, {20'000, 100'000}}));
  CAPTURE(kept, commands);
  Learning learning;
  Lines lines = history(0, kept, commands);
  learning.learn({text_of(lines)});
  for (uint64_t day = 1; day <= 12; ++day) {
    CAPTURE(day);
    const Lines added = history(day, 1 + day * day % std::min<size_t>(kept / 2, 90), commands);
    lines.append_range(added);
    lines.erase(lines.begin(), lines.end() - kept);
    REQUIRE(learning.learn({text_of(lines)}) == text_of(added).size());
    if (day % 3 == 0) learning.learn({babble(day, 500)});
  }
}

TEST_CASE("of an edited file, only the new lines are learned", "[revision][soak]") {
  for (uint64_t seed = 0; seed < quick_or_full(6, 200); ++seed) {
    std::mt19937_64 random(seed);
    Learning learning;
    Lines lines = history(seed, seed % 3 == 0 ? 15'000 : 1'500, 1'000'000);
    learning.learn({text_of(lines)});
    for (int round = 0; round < 3; ++round) {
      CAPTURE(seed, round);
      uint64_t added = 0;
      for (size_t at = random() % 200; at + 100 < lines.size(); at += 150 + random() % 400) {
        const Lines fresh = history(random(), random() % (1 << random() % 7), 1'000'000);
        lines.erase(lines.begin() + at, lines.begin() + at + random() % (1 << random() % 7));
        lines.insert_range(lines.begin() + at, fresh);
        added += text_of(fresh).size();
      }
      const uint64_t learned = learning.learn({text_of(lines)});
      REQUIRE(learned + 30 >= added);  // two lines in 65,535 have the same hash
      REQUIRE(learned <= added + 8'192);
    }
  }
}

TEST_CASE("a file with no line ends is known when it has lost its start", "[revision]") {
  std::string text = babble(1, 60'000);
  std::ranges::replace(text, '\n', ' ');
  Learning learning;
  learning.learn({text.substr(0, 50'000)});
  const uint64_t learned = learning.learn({text.substr(7'777)});
  CHECK(learned >= text.size() - 50'000);
  CHECK(learned <= text.size() - 50'000 + 2'000);
}

TEST_CASE("text that really repeats is learned each time", "[revision]") {
  Learning learning;
  const auto learns_all = [&](const std::vector<std::string>& texts) {
    return learning.learn(texts) == text_of(texts).size();
  };
  SECTION("identical lines") {
    const std::string line = "the service is up, and all of its checks pass, as they did before\n";
    const auto log = [&](size_t count) { return text_of(Lines(count, line)); };
    CHECK(learns_all({log(1000)}));
    CHECK(learning.learn({log(1500)}) == log(500).size());
    CHECK(learns_all({"another day\n" + log(700)}));
    CHECK(learns_all({log(300)}));
  }
  SECTION("a session that is typed again") {
    const Lines old = history(1, 600, 100'000);
    const std::string session = text_of(std::span(old).last(100));
    learning.learn({text_of(old)});
    CHECK(learning.learn({text_of(std::span(old).subspan(100)) + session}) == session.size());
  }
  SECTION("other commands from the same few") {
    for (uint64_t seed = 0; seed < 4; ++seed) CHECK(learns_all({text_of(history(seed, 3000, 12))}));
  }
  SECTION("boilerplate") {
    const std::string header = babble(1, 4'000) + "\n", footer = babble(2, 1'000) + "\n";
    CHECK(learns_all({header + "one\n" + footer, header + "two\n" + footer, header + "six\n"}));
    CHECK(learns_all({header + "ten\n"}));
    CHECK(learns_all({header + babble(3, 5'000) + "\n" + footer}));
  }
}

TEST_CASE("a changed file is learned once for each pass asked for", "[revision]") {
  const Lines lines = history(1, 700, 100'000);
  const auto part = [&](size_t first, size_t count) {
    return text_of(std::span(lines).subspan(first, count));
  };
  Learning learning;
  learning.learn({part(0, 500)}, 2);
  CHECK(learning.learn({part(100, 500)}, 2) == 2 * part(500, 100).size());
  CHECK(learning.learn({part(200, 500)}, 3) == 2 * part(600, 100).size() + part(200, 500).size());
}

TEST_CASE("no stop changes what is learned of changed files", "[revision][soak]") {
  const Lines lines = history(1, 3'000, 100'000);
  const auto part = [&](size_t first, size_t end) {
    return text_of(std::span(lines).subspan(first, end - first));
  };
  const std::vector<std::string> changed = {part(50, 400) + "new\n" + part(420, 1200),
                                            part(1000, 2600), part(500, 900) + part(2600, 3000)};
  const auto learn = [&](std::initializer_list<uint64_t> stops) {
    Learning learning;
    learning.learn({part(0, 1000)});
    for (const uint64_t stop_at : stops) learning.learn(changed, 1, stop_at);
    const Records& records = learning.model.records();
    return std::pair(learning.chances, std::array{records.clock->characters, records.graph.size(),
                                                  records.lines.size()});
  };
  const auto [chances, unbroken] = learn({0});
  CHECK(unbroken[0] == part(0, 3000).size() + part(1000, 1200).size() + 4);
  for (uint64_t stop = 1; stop <= chances; ++stop) {
    CAPTURE(stop);
    REQUIRE(learn({stop, 1 + stop * 7 % 30, 0}).second == unbroken);
  }
}

TEST_CASE("a file that is trimmed after an interruption is known too", "[revision]") {
  const Lines lines = history(1, 4'000, 100'000);
  Learning learning;
  for (uint64_t stop = 1; learning.model.records().clock->characters == 0; ++stop)
    learning.learn({text_of(lines)}, 1, stop);
  REQUIRE(learning.model.records().clock->characters < text_of(lines).size());
  learning.learn({text_of(std::span(lines).subspan(100))});
  CHECK(learning.model.records().clock->characters == text_of(lines).size());
}

TEST_CASE("the share in training is right for excerpts and joined files", "[revision]") {
  const std::string a = babble(1, 20'000), b = babble(2, 20'000), c = babble(3, 20'000);
  Learning learning;
  learning.learn({a, b});
  CHECK(learning.share_of(a) == 1);
  CHECK(learning.share_of(a.substr(5'000, 10'000)) == Approx(1).margin(0.03));
  CHECK(learning.share_of(a + c + b) == Approx(2.0 / 3).margin(0.02));
  CHECK(learning.share_of(c + b.substr(10'000)) == Approx(1.0 / 3).margin(0.02));
  CHECK(learning.share_of(c) == 0);
}

TEST_CASE("a forgotten password does not return with a trimmed history", "[revision]") {
  Scratch scratch;
  Lines lines = history(1, 100, 1000);
  lines[3] = "export KEY=Zq7xK9vW2pLm4Rt8Yb\n";
  scratch.write("history", text_of(lines));
  scratch.must("cattrain old history && catstore forget old Zq7xK9vW2pLm4Rt8Yb");
  scratch.must(GENERATE("mv old m", "catexport old | catstore import m -", "catstore merge m old"));
  scratch.must("sed -i '1,2d;5d' history; echo 'ls -l' >> history; cattrain m history");
  CHECK_THAT(scratch.must("catstore verify m && catexport m | zstd -dc").out, !Contains("K9v"));
  CHECK_THAT(scratch.must("catpredict complete m 'export KEY='").out, !Contains("Zq"));
}

TEST_CASE("the line hashes keep to their share of the budget, and to the latest lines",
          "[revision]") {
  Learning learning;
  learning.model.state().settings.memory = 32 << 20;
  const auto numbers = [](int first, int end) {
    std::string text;
    for (int number = first; number < end; ++number) text += std::format("{:x}\n", number);
    return text;
  };
  for (int first = 0; first < 200'000; first += 50'000) {
    learning.learn({numbers(first, first + 50'000)});
    Store& store = learning.model.store();
    REQUIRE(store.region("lines").size() + store.region("line-index").size() <=
            LineHashes::most_bytes(32 << 20));
  }
  CHECK(learning.learn({numbers(190'000, 200'010)}) == numbers(200'000, 200'010).size());
}

}  // namespace catena::test
