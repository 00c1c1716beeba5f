
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "engine/input/text_input.h"
#include "engine/text/numbers.h"
#include "tests/input/collector.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;

// Three months of records. The last is unlike the others.
void write_news(const Scratch& scratch) {
  std::string news;
  for (int i = 0; i < 300; ++i) {
    const std::string number = std::to_string(i * 7919);
    news += "{\"date\": \"1987-02-01\", \"text\": \"<script> prices rose " + number + "\"}\n";
    news += "{\"date\": \"1987-06-01\", \"text\": \"ZQ" + number + " \\u001b XJW\"}\n";
    news += "{\"date\": \"1987-03-01\", \"text\": \"<script> prices rose 1" + number + "\"}\n";
  }
  scratch.write("news.jsonl", news);
}

const std::string kNews = " news.jsonl --field text --date-field date ";

// What the page shows in elements of this name. Reading it also checks that it is well formed.
Strings shown(const Scratch& scratch, const char* element) {
  InputOptions options;
  options.fields = {element};
  return DocumentList({scratch / "page.html"}, options).texts;
}

TEST_CASE("each month and file scores as it does alone", "[report]") {
  const Scratch scratch;
  write_news(scratch);
  scratch.must("cattrain m" + kNews + "--months 1987-02");
  const auto all =
      scratch.run("cateval m" + kNews + "--skip-months 1987-02 --by month --json").json();
  REQUIRE(all["groups"].size() == 2);
  for (auto group : all["groups"]) {
    const std::string month = group["name"];
    const auto alone =
        scratch.run(std::format("cateval m{}--json --months {}", kNews, month)).json();
    for (const char* key : {"episodes", "characters", "matching", "coverage"})
      CHECK(group[key] == alone[key]);
  }
  CHECK(all["groups"][0]["name"] == "1987-03");
  CHECK(all["groups"][0]["matching"] > all["groups"][1]["matching"]);

  scratch.write("b", "prices rose");
  scratch.write("a", "rose");
  const auto files = scratch.run("cateval m b a --by file --json").json()["groups"];
  CHECK(files[0]["name"] == "b");
  CHECK(files[1]["characters"] == 4);
  CHECK_THAT(scratch.run("cateval m a --by month").err, Contains("a: its month is unknown"));
}

TEST_CASE("cateval says how much of its input was in the training set", "[report]") {
  const Scratch scratch;
  write_news(scratch);
  scratch.must("cattrain m" + kNews + "--months 1987-02; gzip <news.jsonl >other.gz");
  const std::string renamed = "cateval m --json --field text --date-field date ";
  const Outcome learned = scratch.run(renamed + "--months 1987-02 --report page.html <other.gz");
  CHECK(learned.json()["share_in_training"] == 1);
  CHECK_THAT(learned.err, Contains("100.0% of this input was in the training set"));
  CHECK_THAT(read_file(scratch / "page.html"), Contains("in the training set"));
  CHECK(scratch.run(renamed + "other.gz --skip-months 1987-06")
            .json()["share_in_training"]
            .get<double>() == Approx(0.5).margin(0.02));
  const Outcome held_out = scratch.run(renamed + "other.gz --months 1987-03");
  CHECK(held_out.json()["share_in_training"] == 0);
  CHECK(held_out.err.empty());
}

TEST_CASE("each month is scored by the model of the months before it", "[report]") {
  const Scratch scratch;
  write_news(scratch);
  const std::string fields = " --field text --date-field date ";
  const auto months =
      scratch.run("sort news.jsonl | cattrain m --score-months --passes 2 --json" + fields)
          .json()["months"];
  REQUIRE(months.size() == 2);
  scratch.must("sort news.jsonl | cattrain plain --passes 2" + fields);
  CHECK(scratch.run("cateval m" + kNews).out == scratch.run("cateval plain" + kNews).out);

  std::string before = "1987-02";
  for (const auto& month : months) {
    scratch.must(std::format("sort news.jsonl | cattrain stepwise --months {}{}", before, fields));
    before = month["name"];
    const auto alone =
        scratch.run(std::format("cateval stepwise --json --months {}{}", before, kNews)).json();
    CHECK(month["matching"] == alone["matching"]);
    CHECK(month["characters"] == alone["characters"]);
  }
  CHECK_THAT(scratch.must("cattrain shuffled --score-months" + kNews).err,
             Contains("not scored: 599"));
}

TEST_CASE("one archive can hold both the training months and the test months", "[report]") {
  const Scratch scratch;
  write_news(scratch);
  const auto trained =
      scratch
          .run("cattrain m --json --months 1987-02 --test news.jsonl --test-months 1987-03" + kNews)
          .json();
  const auto tested = scratch.run("cateval m --json --months 1987-03" + kNews).json();
  CHECK(trained["test_matching"] == tested["matching"]);
  CHECK(trained["test_mean_frequency"] == tested["mean_frequency"]);
}

TEST_CASE("the census counts categories by frequency and length", "[report]") {
  const Scratch scratch;
  const auto census = scratch
                          .run(
                              "printf abbcccdddd | cattrain m --preset paper --compose none >&2; "
                              "catinspect m --census --json")
                          .json();
  const auto& frequencies = census["frequencies"];
  REQUIRE(frequencies.size() == 4);
  CHECK(frequencies[1] == nlohmann::json{{"from", 1}, {"categories", 1}});
  CHECK(frequencies[2] == nlohmann::json{{"from", 2}, {"categories", 2}});
  CHECK(frequencies[3] == nlohmann::json{{"from", 4}, {"categories", 1}});
  CHECK(census["lengths"].size() == 1);
}

TEST_CASE("the report is one page that shows the results, and learned text as text", "[report]") {
  const Scratch scratch;
  write_news(scratch);
  scratch.must("cattrain '<m>'" + kNews + "--months 1987-02");
  const std::string command = "cateval '<m>'" + kNews + "--json --report page.html";
  const double matching = scratch.run(command).json()["matching"];
  const std::string page = read_file(scratch / "page.html");
  for (const char* banned : {"<script", "<m>", "src=", "href=", "\x1b", "nan", "inf\""})
    CHECK_THAT(page, !Contains(banned));
  CHECK(std::stod(shown(scratch, "b").at(0)) == Approx(matching).margin(0.0005));
  CHECK(shown(scratch, "figure").size() == 6);
  CHECK(shown(scratch, "strong") == Strings{"1987-06"});
  CHECK_THAT(shown(scratch, "dt"), Catch::VectorContains<std::string>("Coverage"));
  CHECK_THAT(page, !Contains("--adapt"));
  CHECK_THAT(shown(scratch, "td"), Catch::VectorContains<std::string>("1987-06"));
  CHECK_THAT(shown(scratch, "code").at(1), Contains("prices") || Contains("<script>"));

  CHECK_THAT(scratch.run(command).err, Contains("page.html: exists already"));
  CHECK(read_file(scratch / "page.html") == page);
  CHECK_THAT(scratch.run("cateval '<m>' --report no/page.html").err,
             Contains("no/page.html") && Contains("No such"));
}

TEST_CASE("a report owns up to adapting, and describes the model as it is stored", "[report]") {
  const Scratch scratch;
  write_news(scratch);
  const auto trained = scratch.run("cattrain m --json" + kNews + "--months 1987-02").json();
  scratch.must("cateval m" + kNews + "--months 1987-06 --adapt --report page.html");
  CHECK_THAT(read_file(scratch / "page.html"),
             Contains("--adapt") &&
                 Contains("learned from " + with_commas(trained["characters"]) + " characters"));
}

}  // namespace
}  // namespace catena::test
