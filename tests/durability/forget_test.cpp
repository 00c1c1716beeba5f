#include <unistd.h>

#include <catch2/catch.hpp>
#include <format>

#include "engine/contexts/occurrences.h"
#include "engine/learning/learner.h"
#include "engine/upkeep/verify.h"
#include "tests/support/models.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;

bool is_counted(const Scratch& scratch, std::string_view text) {
  return occurrences_of(Model(scratch / "m").records().counts, text, false)
             .value_or(Occurrences{})
             .count > 0;
}

}  // namespace

TEST_CASE("a forgotten text is in no file, and the rest of the model stays", "[upkeep][forget]") {
  Scratch scratch;
  const std::string secret = "zq7Xv9-kema-J4y!";
  std::string text;
  for (int line = 0; line < 200; ++line) text += babble(line, 500) + "\npassword " + secret + "\n";
  scratch.write("a", text);
  scratch.write("held-out", babble(1000, 10'000));
  const std::string preset = GENERATE("default", "paper");
  scratch.must("cattrain m a --compose bound:20 --checkpoint-every 0 --preset " + preset);
  {
    // As after an interrupted run: the secret is in the catalogue, and in its freed pages.
    MutableModel model(Store::open(scratch / "m"));
    Learner learner(model);
    for (int checkpoint = 0; checkpoint < 3; ++checkpoint) {
      learner.read("password " + secret);
      model.checkpoint();
    }
  }
  const auto files_with = [&](const std::string& part) {
    scratch.write("part", part);
    return scratch.run("catexport m | zstd -dc > bare; grep -rlFf part m bare").out;
  };
  REQUIRE_THAT(files_with(secret), Contains("data.mdb") && Contains(".arena"));
  const double score = scratch.must("cateval m held-out --json").json()["matching"];
  // How many of the secret's prefixes bring its next three characters to mind.
  const auto rebuilt = [&] {
    size_t hits = 0;
    for (size_t at = 0; at + 3 <= secret.size(); ++at) {
      const std::string prefix = "'password " + secret.substr(0, at) + "'";
      const std::string query =
          preset == "paper" ? "fill m --right '' --left " : "complete m --words 3 ";
      const auto answer = scratch.must(std::format("catpredict {}{} --json", query, prefix)).json();
      hits += std::ranges::any_of(answer["candidates"], [&](const auto& candidate) {
        return candidate.value("text", "").starts_with(secret.substr(at, 3));
      });
    }
    return hits;
  };
  REQUIRE(rebuilt() > 0);

  const Snapshot reader(scratch / "m");
  scratch.write("secret", secret + "\n");
  const auto report = scratch.must("catstore forget m --json < secret").json();
  CHECK(report["readers"] == nlohmann::json::array({getpid()}));
  for (const size_t at : {0, 1, 2, 3, 9, 10, 11, 12})
    CHECK(files_with(secret.substr(at, 4)).empty());
  CHECK(rebuilt() == 0);
  CHECK(verify(scratch / "m").empty());
  CHECK(scratch.must("cateval m held-out --json").json()["matching"] > 0.95 * score);

  scratch.write("rows", "__label__a my key is " + secret + "\n__label__b no key here\n");
  scratch.must("cattask learn m keys rows");
  REQUIRE_THAT(files_with("zq7xv9"), Contains("data.mdb"));
  scratch.must("catstore forget m < secret");
  CHECK(files_with("zq7xv9").empty());
  CHECK(scratch.run("catstore forget m ''").status == 2);
}

TEST_CASE("forget takes every line of a file from Windows", "[upkeep][forget]") {
  Scratch scratch;
  scratch.must(R"(
    (yes hunter2 | head -50; echo 'rare-Key-771 and more') | cattrain m
    printf 'hunter2\r\nrare-Key-771\r\n' | iconv -t UTF-16 > secrets
    catstore forget m < secrets)");
  CHECK_FALSE(is_counted(scratch, "Key"));
  CHECK_FALSE(is_counted(scratch, "unte"));
}

TEST_CASE("forget takes a secret as people type and save it, and says if it is unknown",
          "[upkeep][forget]") {
  Scratch scratch;
  scratch.must("(yes 'mysql -u root -pgrün77 db' | head -50; echo 'grün77 ') | cattrain m");
  SECTION("known") {
    const Outcome outcome = scratch.must(GENERATE(
        "echo grün77 | catstore forget m -", "printf ' grün77 \\r\\n\\r\\n' | catstore forget m",
        "echo grün77 | iconv -f UTF-8 -t latin1 | catstore forget m --encoding latin1"));
    CHECK_THAT(outcome.out, !Contains("did not know"));
    CHECK_FALSE(is_counted(scratch, "n77"));
  }
  SECTION("misspelled") {
    CHECK_THAT(scratch.must("catstore forget m Grün77").out, Contains("did not know this text"));
    CHECK(scratch.must("catstore forget m Grün77 --json").json()["uncounted"] == true);
  }
  CHECK(is_counted(scratch, "-u"));
}

TEST_CASE("a secret goes however often it was seen, and wherever", "[upkeep][forget]") {
  const std::string secret =
      GENERATE("Zq7xK9vW2pLm4Rt8Yb", "qzjxkvbwptyqxz", "秘密の合言葉は山川です");
  const std::string preset = GENERATE("default", "paper");
  CAPTURE(secret, preset);
  Scratch scratch;
  std::string text = "export KEY=" + secret + "\n";
  for (int line = 0; line < 40; ++line) {
    text += std::format("{}\ncurl -u me:{} host{}\n", babble(line, 300), secret, line);
    text += std::format("{}{} {}\n", babble(100 + line, 9), secret.substr(0, 12), line);
  }
  scratch.write("history", text);
  scratch.write("line", "export KEY=" + secret);
  scratch.write("held-out", babble(1000, 5'000));
  scratch.must("cattrain m history --preset " + preset);
  const auto offers = [&] {
    std::string all;
    for (const size_t typed : {0, 3, 6}) {
      const std::string query =
          preset == "paper" ? "fill m --right '' --left" : "complete m --words 3";
      all += scratch
                 .must(std::format("catpredict {} 'curl -u me:{}' --top 20", query,
                                   secret.substr(0, typed)))
                 .out;
    }
    size_t found = 0;
    for (size_t at = 0; at + 4 <= secret.size(); ++at)
      found += all.contains(secret.substr(at, 4)) ? 1 : 0;
    return found;
  };
  const auto coverage = [&] {
    return scratch.must("cateval m held-out --json").json()["coverage"].get<double>();
  };
  REQUIRE(offers() > 0);
  const double before = coverage();

  const auto report = scratch.must("catstore forget m --json < line").json();
  CHECK(report["is_gone"] == true);
  CHECK(report["longest_run"] <= 5);
  CHECK(offers() == 0);
  CHECK(coverage() > 0.9 * before);
  for (size_t at = 0; preset == "default" && at + 6 <= secret.size(); ++at)
    CHECK_FALSE(is_counted(scratch, secret.substr(at, 6)));

  const std::string once = export_of(scratch / "m");
  scratch.must("catstore forget m < line");
  CHECK((export_of(scratch / "m") == once));
}

}  // namespace catena::test
