#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "engine/training/trainer.h"
#include "store/files/system.h"
#include "tests/support/faults.h"
#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;

uint64_t characters_in(const Scratch& scratch, std::string_view model) {
  return Model(scratch / model).records().clock->characters;
}

// Records of three months, mixed, some of them repeated.
std::string dated_records(uint64_t seed, int count) {
  std::mt19937_64 random(seed);
  std::string lines;
  while (count-- > 0) {
    const nlohmann::json record = {{"day", "2001-0" + std::to_string(1 + random() % 3) + "-15"},
                                   {"text", babble(random() % 200, random() % 4 * 300)}};
    lines += record.dump() + "\n";
  }
  return lines;
}

// Waits, for up to a minute, until the model `m` has a checkpoint with some episodes.
constexpr std::string_view kAwaitCheckpoint =
    "for i in $(seq 3000); do catinspect m --json 2>/dev/null | grep -q '\"episodes\":[1-9]' && "
    "break; sleep 0.02; done";

}  // namespace

TEST_CASE("a run stopped anywhere, and repeated, makes the unbroken run's model",
          "[resume][soak]") {
  Scratch scratch;
  TrainingPlan plan;
  plan.passes = 2;
  if (GENERATE(false, true)) {
    plan.inputs = {scratch.write("a.jsonl", dated_records(1, 150)),
                   scratch.write("b.jsonl", dated_records(2, 100))};
    plan.reading.fields = {"text"};
    plan.reading.date_field = "day";
  } else {
    // A repeat, a file that grew out of another, and one that only begins like another.
    const std::string first = babble(1, 150'000);
    plan.inputs = {scratch.write("a", first), scratch.write("b", first),
                   scratch.write("c", first.substr(0, 100'000) + babble(2, 40'000)),
                   scratch.write("d", first + babble(3, 70'000))};
  }
  const SettingValues settings = {{"preset", GENERATE("default", "paper")}};
  uint64_t chances = 0;
  const auto run = [&](std::string_view path, uint64_t stop_at) {
    MutableModel model(Store::open(scratch / path), settings);
    chances = 0;
    return Trainer(model, plan).run({[&] { return ++chances == stop_at; }});
  };
  REQUIRE(run("unbroken", 0));
  const uint64_t all_chances = chances;

  std::mt19937_64 random(7);
  for (uint64_t trial = 0; trial < quick_or_full(2, 50); ++trial) {
    CAPTURE(trial);
    std::filesystem::remove_all(scratch / "broken");
    REQUIRE_FALSE(run("broken", 1 + random() % all_chances));
    for (int again = 0; again < 3; ++again) run("broken", 1 + random() % (2 * all_chances));
    REQUIRE(run("broken", 0));
    REQUIRE(learned_digest(scratch, "broken") == learned_digest(scratch, "unbroken"));
  }
}

TEST_CASE("among small files that repeat each other, no stop changes what is learned",
          "[resume][soak]") {
  Scratch scratch;
  for (uint64_t seed = 0; seed < quick_or_full(40, 1'000); ++seed) {
    std::mt19937_64 random(seed);
    TrainingPlan plan;
    plan.passes = 1 + random() % 2;
    const bool records = seed % 2 == 1;
    if (records) {
      plan.reading.fields = {"text"};
      plan.reading.date_field = "day";
      plan.reading.skip_months = random() % 3 == 0 ? "2001-02" : "";
    }
    // Each file is new, or an earlier one again, grown or with other dates.
    std::vector<std::string> texts;
    for (int file = 0; file < 5; ++file) {
      std::string text = file > 0 && random() % 3 > 0 ? texts[random() % file] : "";
      if (const size_t at = text.find("2001-03"); at != text.npos && random() % 3 == 0)
        text[at + 6] = '1';
      for (uint64_t parts = text.empty() + random() % 2 * 2; parts > 0; --parts) {
        const std::string words = babble(random() % 5, 1 + random() % 100);
        const std::string day = std::format("2001-0{}-15", text.empty() ? 1 : 1 + random() % 3);
        text += records ? nlohmann::json{{"day", day}, {"text", words}}.dump() + "\n"
                        : "\n" + words + "\r";
      }
      texts.push_back(text);
      plan.inputs.push_back(scratch.write(std::to_string(file), text));
    }

    uint64_t chances = 0;
    const auto learn = [&](std::initializer_list<uint64_t> stops) {
      MutableModel model(Store::in_memory(), {{"preset", "paper"}});
      for (const uint64_t stop_at : stops) {
        chances = 0;
        if (Trainer(model, plan).run({[&] { return ++chances == stop_at; }})) break;
      }
      return std::tuple(model.records().clock->characters, model.records().clock->episodes,
                        model.records().graph.size());
    };
    const auto unbroken = learn({0});
    for (uint64_t first = chances; first > 0; --first) {
      const uint64_t second = 1 + random() % 40;
      CAPTURE(seed, first, second);
      REQUIRE((learn({first, second, 0}) == unbroken));
    }
  }
}

TEST_CASE("text is known by its content, and learned once for each pass asked for", "[resume]") {
  Scratch scratch;
  scratch.write("a.txt", babble(1, 5'000));
  scratch.must("cattrain m a.txt && gzip -c a.txt > other-name.gz");
  const uint64_t once = characters_in(scratch, "m");

  const Outcome again = scratch.must("cattrain m other-name.gz a.txt");
  CHECK_THAT(again.err, Contains("skipped") && Contains("other-name.gz and 1 more"));
  CHECK(characters_in(scratch, "m") == once);

  scratch.must("cattrain m a.txt --passes 3 && cattrain three a.txt other-name.gz --passes 3");
  CHECK(characters_in(scratch, "m") == 3 * once);
  CHECK(learned_digest(scratch, "m") == learned_digest(scratch, "three"));

  scratch.must("cat a.txt | cattrain m && cattrain m <(cat a.txt)");
  CHECK(characters_in(scratch, "m") == 5 * once);
  scratch.must("cat a.txt | cattrain piped - a.txt --passes 2");
  CHECK(characters_in(scratch, "piped") == 2 * once);
}

TEST_CASE("of a log that has grown, only the new part is learned", "[resume]") {
  Scratch scratch;
  scratch.write("log", GENERATE(std::string("one\n"), babble(1, 4096).substr(0, 4096)));
  scratch.must("cattrain m log --bytes");
  const uint64_t before = characters_in(scratch, "m");
  const auto result = scratch.must("echo 'ten bytes' >> log; cattrain m log --json").json();
  CHECK(result["skipped_bytes"] == before);
  CHECK(characters_in(scratch, "m") == before + 10);
}

TEST_CASE("a log that was caught between CR and LF is known when it has grown", "[resume]") {
  Scratch scratch;
  scratch.must("printf 'one\\r\\ntwo\\r' > log && cattrain m log");
  CHECK(scratch.must("cattrain m log --json").json()["skipped_bytes"] == 8);
  scratch.must("printf '\\nsix\\r\\n' >> log && cattrain m log");
  CHECK(characters_in(scratch, "m") == 12);
}

TEST_CASE("records are known with or without their dates", "[resume]") {
  Scratch scratch;
  const std::string records = dated_records(3, 60);
  scratch.write("r.jsonl", records);
  scratch.write("grown.jsonl", records + dated_records(4, 30));
  const auto [first, second] =
      GENERATE(std::pair("", "--date-field day"), std::pair("--date-field day", ""));
  const auto train = [&](std::string_view arguments, std::string_view dates) {
    scratch.must(std::format("cattrain {} --field text {}", arguments, dates));
    return characters_in(scratch, arguments.substr(0, 1));
  };
  const uint64_t once = train("m r.jsonl", first);
  CHECK(train("m r.jsonl", second) == once);
  CHECK(train("m r.jsonl", "--date-field day --months 2001-02") == once);
  CHECK(train("m grown.jsonl", second) == train("w grown.jsonl", ""));
  CHECK(train("m grown.jsonl", first) == characters_in(scratch, "w"));
}

TEST_CASE("what is skipped does not depend on when familiar text is first met", "[resume]") {
  Scratch scratch;
  std::string options;
  SECTION("a log") {
    scratch.write("tiny", "x");
    scratch.write("a", babble(1, 500) + "\r");
    scratch.write("b", babble(1, 500) + "\r\n" + babble(2, 100));
  }
  SECTION("records with other dates") {
    options = "--field text --date-field day";
    scratch.write("tiny", R"({"day": "2001-01-01", "text": "x"})");
    scratch.write("a", dated_records(3, 60));
    scratch.must("sed s/2001-02/2001-01/ a > b");
  }
  const auto skipped = [&](std::string_view arguments) {
    return scratch.must(std::format("cattrain {} {} --json", arguments, options))
        .json()["skipped_bytes"];
  };
  skipped("apart tiny a");
  const uint64_t of_b = skipped("apart b");
  CHECK(of_b > 500);
  CHECK(skipped("together tiny tiny a b") == 1 + of_b);
  CHECK(learned_digest(scratch, "together") == learned_digest(scratch, "apart"));
}

TEST_CASE("a shard of some months skips what it has learned", "[resume]") {
  Scratch scratch;
  TrainingPlan plan;
  plan.inputs = {scratch.write("r.jsonl", dated_records(3, 600))};
  plan.reading.fields = {"text"};
  plan.reading.date_field = "day";
  plan.reading.months = "2001-02";
  plan.reading.shard = {GENERATE(0U, 1U), 2};
  MutableModel model(Store::in_memory(), {{"preset", "paper"}});
  Trainer(model, plan).run();
  const uint64_t once = model.records().clock->characters;
  Trainer(model, plan).run();
  CHECK(once > 0);
  CHECK(model.records().clock->characters == once);
}

TEST_CASE("thousands of files that begin alike are told apart", "[resume]") {
  Scratch scratch;
  uint64_t bytes = 0;
  for (int file = 0; file < 3'000; ++file) {
    const std::string text = std::format("{:<70}{:x<{}}.", "Dear customer,", file, 5 + file % 40);
    scratch.write(std::format("{}/{}", file % 3 == 0 ? "later" : "first", file), text);
    bytes += text.size();
  }
  scratch.must("cattrain m first --preset paper");
  const uint64_t first = characters_in(scratch, "m");
  CHECK(scratch.must("cattrain m later first --json").json()["skipped_bytes"] == first);
  CHECK(scratch.must("cattrain m later first --json").json()["skipped_bytes"] == bytes);
  CHECK(characters_in(scratch, "m") == bytes);
}

TEST_CASE("a wider selection learns only the months that are new", "[resume]") {
  Scratch scratch;
  scratch.write("r.jsonl", dated_records(3, 60));
  const std::string train = "cattrain --field text --date-field day ";
  scratch.must(train + "all r.jsonl");
  scratch.must(train + "m r.jsonl --months 2001-02");
  const uint64_t february = characters_in(scratch, "m");
  scratch.must(train + "m r.jsonl");
  CHECK(february < characters_in(scratch, "all"));
  CHECK(characters_in(scratch, "m") == characters_in(scratch, "all"));
  scratch.must("cattrain m r.jsonl --field day");
  CHECK(characters_in(scratch, "m") == characters_in(scratch, "all") + 60 * 10);
}

TEST_CASE("an idle pipe gets checkpoints by time, and a signal gets one at once", "[resume]") {
  Scratch scratch;
  scratch.write("a.txt", babble(1, 20'000));
  scratch.must("cattrain whole a.txt");
  const int signal = GENERATE(2, 15);
  const Outcome outcome = scratch.run(std::format(
      "mkfifo p; cattrain m p --checkpoint-every 0.05 & trainer=$!; exec 3>p; cat a.txt >&3; {}\n"
      "cattrain m a.txt 2>second; grep -q \"process $trainer;\" second && echo refused\n"
      "kill -{} $trainer; wait $trainer",
      kAwaitCheckpoint, signal));
  CHECK(outcome.out == "refused\n");
  CHECK(outcome.status == 128 + signal);
  CHECK_THAT(outcome.err, Contains("stopped") && Contains("of the text of p, in pass 1"));

  // The pipe's last bytes wait in the checkpoint, and the same text from a file ends the document.
  CHECK(characters_in(scratch, "m") > 0);
  CHECK(characters_in(scratch, "m") < characters_in(scratch, "whole"));
  scratch.must("cattrain m a.txt");
  CHECK(learned_digest(scratch, "m") == learned_digest(scratch, "whole"));
}

TEST_CASE("when input fails midway, what was read whole is kept, and the message says so",
          "[resume]") {
  Scratch scratch;
  const std::string good = babble(1, 5'000);
  scratch.write("a.txt", good);
  scratch.write("b.txt", babble(2, 5'000));
  scratch.must("gzip b.txt && head -c 20 b.txt.gz > cut.gz");

  Outcome outcome = scratch.run("cattrain m a.txt cut.gz");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("cut.gz") &&
                              Contains(std::format("byte {} of the text of a.txt", good.size())));
  CHECK_THAT(scratch.run("cattrain none cut.gz a.txt").err,
             Contains("Nothing of this run's input was saved"));
  CHECK_FALSE(identify(scratch / "none"));

  outcome = scratch.run("cat a.txt | cattrain piped - cut.gz");
  CHECK_THAT(outcome.err,
             Contains(std::format("byte {} of the text of standard input", good.size())));
  scratch.must("cattrain m a.txt b.txt.gz && cattrain whole a.txt b.txt.gz");
  CHECK(learned_digest(scratch, "m") == learned_digest(scratch, "whole"));
}

TEST_CASE("the records before a bad one are kept, and no part of a damaged file", "[resume]") {
  Scratch scratch;
  const std::string records = dated_records(1, 40);
  scratch.write("good.jsonl", records);
  scratch.write("bad.jsonl", records + "{\"text\": oops}\n" + dated_records(2, 5));
  CHECK(scratch.run("cattrain m bad.jsonl --field text").status == 1);
  scratch.must("cattrain good good.jsonl --field text");
  CHECK(characters_in(scratch, "m") == characters_in(scratch, "good"));

  scratch.write("a", babble(1, 1'000));
  scratch.write("b", babble(2, 100'000));
  scratch.must("gzip -c b | head -c 20000 > half.gz; cattrain alone a");
  CHECK(scratch.run("cattrain both a half.gz").status == 1);
  CHECK(characters_in(scratch, "both") == characters_in(scratch, "alone"));
}

TEST_CASE("a file that vanishes before it is opened loses none of those before it", "[resume]") {
  Scratch scratch;
  TrainingPlan plan;
  plan.inputs = {scratch.write("a", "one\ntwo\n"), scratch.write("b", "three\n")};
  MutableModel model(Store::open(scratch / "m"));
  const auto rotate = [&](const InputProgress&) { std::filesystem::remove(scratch / "b"); };
  CHECK_THROWS_WITH(Trainer(model, plan).run({.on_progress = rotate}), Contains("No such file"));
  CHECK(characters_in(scratch, "m") == 8);
}

TEST_CASE("a stop does not wait for a test to end", "[resume]") {
  Scratch scratch;
  TrainingPlan plan;
  plan.inputs = {scratch.write("a", babble(1, 20'000))};
  plan.test_inputs = {scratch.write("held-out", babble(2, 20'000))};
  plan.test_every = GENERATE(0, 1000);
  MutableModel model(Store::open(scratch / "m"));
  // Until the first test, nothing asks between the first episode and the end of the file.
  int tests = 0, asked = 0;
  CHECK_FALSE(
      Trainer(model, plan)
          .run({
              .should_stop = [&] { return model.records().clock->episodes > 0 && ++asked > 5; },
              .on_test = [&](const HistoryPoint&) { ++tests; },
          }));
  CHECK(tests == 0);
  scratch.must("catstore copy m resumed && cattrain resumed a && cattrain whole a");
  CHECK(learned_digest(scratch, "resumed") == learned_digest(scratch, "whole"));
}

TEST_CASE("a month has one score, which no interruption or addition changes", "[resume]") {
  Scratch scratch;
  TrainingPlan plan;
  for (const char* name : {"2001-01/a", "2001-01/b", "2001-02/a", "2001-02/b", "2001-03/a"})
    plan.inputs.push_back(scratch.write(name, babble(plan.inputs.size(), 1'500)));
  uint64_t chances = 0;
  const auto scores_after = [&](std::initializer_list<uint64_t> stops) {
    MutableModel model(Store::in_memory(), {{"preset", "paper"}});
    for (const uint64_t stop_at : stops) {
      Trainer trainer(model, plan);
      trainer.score_months("");
      chances = 0;
      trainer.run({[&] { return ++chances == stop_at; }});
    }
    std::string scores;
    for (const MonthScore& score : model.month_scores())
      scores += std::format("{} {} {};", score.month, score.characters, score.coverage);
    return scores;
  };
  const std::string unbroken = scores_after({0});
  CHECK(std::ranges::count(unbroken, ';') == 2);
  for (uint64_t stop = chances; stop > 0; --stop) REQUIRE(scores_after({stop, 0}) == unbroken);

  const std::string train = "cattrain m 2001-0* --score-months --json";
  const auto before = scratch.must(train).json()["months"];
  CHECK(before.size() == 2);
  CHECK(scratch.must("cat 2001-01/a | rev >> 2001-03/a; " + train).json()["months"] == before);
}

TEST_CASE("a pipe is kept for later passes under TMPDIR", "[resume]") {
  Scratch scratch;
  CHECK_THAT(scratch.run("echo text | TMPDIR=absent cattrain m --passes 2").err,
             Contains("absent: cannot keep the piped input"));
  CHECK(scratch.must("mkdir t; echo text | TMPDIR=t cattrain m --passes 2 >&2; ls t").out.empty());
}

TEST_CASE("a task can be saved while a new model waits for its first checkpoint", "[resume]") {
  Scratch scratch;
  scratch.write("rows.csv", "x,label\n1,a\n2,a\n8,b\n9,b\n");
  scratch.must(R"(mkfifo p; cattrain m p & exec 3>p; echo text >&3
      timeout 50 cattask learn m level rows.csv 3>&-; status=$?
      exec 3>&-; wait $! && exit $status)");
  CHECK_THAT(scratch.must("catstore verify m && cattask list m").out, Contains("level"));
  CHECK(characters_in(scratch, "m") == 5);
}

}  // namespace catena::test
