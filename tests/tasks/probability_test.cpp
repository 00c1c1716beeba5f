#include <catch2/catch.hpp>

#include "tests/tasks/task_runner.h"

using namespace catena::test;
using Catch::Contains;

TEST_CASE_METHOD(Tasks, "probabilities are close to the true ones", "[tasks]") {
  // The first column is 1 away from zero, with unit noise, and one row in four is "rare".
  std::vector<Point> points = normal_points(800, 2, GENERATE(1, 2));
  for (size_t row = 0; row < points.size(); ++row) points[row][0] += row % 4 == 0 ? 1 : -1;
  learn("t",
        as_libsvm(points,
                  [&](const Point& point) { return (&point - &points[0]) % 4 ? "usual" : "rare"; }),
        "--kernel linear " + std::string(GENERATE("--balance yes", "--balance no")));
  for (const double x : {-1.5, 0.0, 0.5, 2.0}) {
    const json answer = json::parse(answers("t", std::format("1:{}\n", x)));
    const double of_label = answer["probability"];
    const double rare = answer["label"] == "rare" ? of_label : 1 - of_label;
    CHECK(rare == Approx(1 / (1 + 3 * std::exp(-2 * x))).margin(0.08));
  }
}

TEST_CASE_METHOD(Tasks, "a text with no evidence gets the prior", "[tasks]") {
  learn("t", topic_lines({"oil", "corn", "corn", "corn"}, 120, 1));
  write("test", "\nzzzz\n");
  for (const json& answer : must("cattask predict m t test --json --top 2").json_lines()) {
    CHECK(answer["label"] == "corn");
    CHECK(answer["probability"] == Approx(0.75));
    CHECK(answer["top"][1]["probability"] == Approx(0.25));
  }
  CHECK(answers("t", "zzzz\n", "--top 5") == "corn\t0.7500\toil\t0.2500\n");
  CHECK(answers("t", "zzzz\noil1 oil2 common3\n", "--min-probability 0.8") == "\noil\n");
  CHECK(json::parse(answers("t", "zzzz\n", "--min-probability 0.8 --json"))["label"].is_null());
  CHECK(run("cattask predict m t test --min-probability 80").status == 2);
  CHECK(run("cattask predict m t test --top 0").status == 2);
}

TEST_CASE_METHOD(Tasks, "short texts are classified by parts of words too", "[tasks]") {
  learn("t",
        "__label__a shipping news\n__label__a ship sails\n__label__b harvest news\n"
        "__label__b harvests fail\n");
  CHECK(answers("t", "shipment\nharvesting\n", "") == "a\nb\n");
  CHECK_THAT(answers("t", "shipment\n", "--explain --json"), Contains("\"ngram\""));
}

TEST_CASE_METHOD(Tasks, "ids come with the labels, and both stay text", "[tasks]") {
  learn("t", "x,label\n1,\"a\tb\"\n-1,\x1b[2J\u202e\n");
  const std::string rows = "key,x\n\"k\n1\",1\nk2,-1\n";
  const std::string lines = answers("t", rows, "--id-field key");
  CHECK(lines.starts_with("k\\n1\ta\\tb\nk2\t"));
  CHECK_THAT(lines, !Contains("\x1b") && !Contains("\u202e"));
  CHECK(must("cattask predict m t test --id-field key --json").json_lines()[0]["id"] == "k\n1");
  CHECK_THAT(run("cattask predict m t test --id-field code").err, Contains("\"code\""));
}
