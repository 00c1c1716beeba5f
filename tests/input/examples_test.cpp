#include <catch2/catch.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <random>

#include "engine/tasks/examples/example_input.h"
#include "tests/input/collector.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;

struct ExampleFiles : Scratch {
  tasks::Examples read(const std::string& rows, tasks::ReadOptions options = {}) {
    options.input.remark = [this](const std::string& remark) { remarks += remark; };
    return tasks::read_examples(Strings{write("rows", rows)}, options);
  }
  Strings labels(const std::string& rows, const std::string& positive = "") {
    tasks::ReadOptions options;
    options.positive = positive;
    const tasks::Examples examples = read(rows, options);
    Strings names;
    for (const uint32_t label : examples.labels) names.push_back(examples.classes[label]);
    return names;
  }

  std::string remarks;
};

TEST_CASE_METHOD(ExampleFiles, "labels are what the user meant", "[input]") {
  for (const char* rows :
       {"__label__1,good value\n__label__2,bad\n", "\"__label__1\",\"good\"\n'__label__2' bad\n",
        "__label__1\u3000good\n\ufeff__label__2\u00a0bad\n",
        "good __label__\"1\"\nbad\t__label__2\n", "1,1:2\n2, 1:3\n",
        "\"1\" 1:2\n'2'\u00a01:\u22123\n", "label,x\n1\u00a0,2\n'2',3\n",
        "label,x\n['1'],2\n['2'],3\n"}) {
    CAPTURE(rows);
    CHECK(labels(rows) == Strings{"1", "2"});
  }
  CHECK(read("__label__a,good value\n__label__b bad\n").texts == Strings{"good value", "bad"});
  CHECK(labels("label;x\nSalem, OR;1\nBend, OR;2\n") == Strings{"Salem, OR", "Bend, OR"});
  CHECK_THROWS_WITH(labels("label;x\noil;1\noil, gas;2\n"),
                    Contains("line 3") && Contains("--positive"));
  CHECK_THROWS_WITH(labels("__label__a x\n__label__ b y\n"), Contains("line 2"));
}

TEST_CASE_METHOD(ExampleFiles, "no positive silently becomes a negative", "[input]") {
  const Strings expected{"oil", "not oil"};
  for (const std::string cell :
       {"gas,oil", "oil; gas", "gas|oil", "['gas', 'oil']", "{gas,oil}", "oil\u00a0"})
    CHECK(labels("labels\ttext\n" + cell + "\tx\ngas\ty\n", "oil") == expected);
  for (const std::string line :
       {"__label__oil, __label__gas x", "__label__gas,__label__oil x", "oil, gas 1:1"})
    CHECK(labels(line + (line.contains(':') ? "\ngas 1:2" : "\n__label__gas y"), "oil") ==
          expected);
  CHECK(remarks.empty());

  for (const char* rows : {"label,text\noil,x\nOil.,y\n", "__label__oil x\n__label__gas,oil y\n",
                           "__label__oil x\n_label_oil y\n"})
    CHECK_THROWS_WITH(labels(rows, "oil"), Contains("rows, line"));
  CHECK(labels("label,text\noil,x\nolive oil,y\n", "oil") == expected);
  CHECK_THAT(remarks, Contains("line 3: \"olive oil\" is taken as one label"));
}

TEST_CASE_METHOD(ExampleFiles, "a column is judged by all its first cells", "[input]") {
  const tasks::Examples examples = read(
      "n,kind,note,label\nNA,,,a\n2,red,it broke in a week or so,b\n4,red,fine,a\n,blue,ok,b\n");
  CHECK(examples.layout.numbers == Strings{"n"});
  CHECK(examples.layout.choices == Strings{"kind"});
  CHECK(examples.layout.texts == Strings{"note"});
  CHECK(examples.table.rows[0][0].value == 3);
  CHECK_THAT(remarks, Contains("2 missing values, in \"n\""));

  CHECK(read("text,n,label\nx,1,a\ny,2,b\n").is_text());
  CHECK_THAT(remarks, Contains("--with would add any of \"n\""));
}

TEST_CASE_METHOD(ExampleFiles, "predict answers every row, and those before a bad one", "[input]") {
  write("train.csv", "label,text\npos,good\nneg,bad\npos,good one\nneg,bad one\n");
  must("cattask learn m t train.csv");
  const auto predict = [&](const std::string& name, const std::string& rows,
                           const std::string& options = "") {
    write(name, rows);
    return run(std::format("cattask predict m t {} {}", name, options));
  };
  const std::string three = predict("a.txt", "\ngood\nbad\n").out;
  REQUIRE(three.ends_with("\npos\nneg\n"));
  CHECK(predict("a.csv", "text\n\"\"\ngood\nbad\n").out == three);
  CHECK(predict("a.csv", "id,text\n,\n2,good\n3,bad\n").out == three);
  CHECK(predict("a.json", R"({"text":null} {"text":"good"} {"text":"bad"})").out == three);
  CHECK(predict("a.json", R"({"data":[{},{"text":"good"},{"text":"bad"}]})").out == three);
  CHECK_THAT(predict("a.csv", "good one\nbad\n").err, Contains("--columns"));

  const std::string broken = "{\"text\":\"good\"}\n{\"text\n{\"text\":\"bad\"}\n";
  CHECK(predict("a.json", broken).status == 1);
  CHECK(predict("a.json", broken).out == "pos\n");
  CHECK(predict("a.json", broken, "--skip-bad").out == "pos\nneg\n");
  CHECK_THAT(predict("a.json", broken, "--skip-bad").err,
             Contains("1 bad record") && Contains("line 2"));
  CHECK(predict("a.json", R"({"a":"good","b":"bad"})").out.empty());
}

TEST_CASE_METHOD(ExampleFiles, "a task learns from a text, a number with holes and a name together",
                 "[input]") {
  // Each of the three casts one vote, so none alone gives over 75%.
  std::mt19937 random(1);
  for (const char* file : {"train.csv", "test.csv"}) {
    std::string table = "note,amount,kind,label\n";
    for (int row = 0; row < 400; ++row) {
      const bool late = random() % 2, large = random() % 2, card = random() % 2;
      const std::string amount = std::to_string(5000 * large + random() % 1000);
      table += std::format("order {} came w{} {} w{},{},{},{}\n", row, random() % 300,
                           late ? "late" : "early", random() % 300, row % 20 == 0 ? "n/a" : amount,
                           card ? "card" : "cash", late + large + card >= 2 ? "check" : "pass");
    }
    write(file, table);
  }
  CHECK_THAT(must("cattask learn m t train.csv").err, Contains("20 missing values"));
  CHECK(run("cattask eval m t test.csv --json").json()["accuracy"] > 0.95);
}

TEST_CASE_METHOD(ExampleFiles, "that a value is missing can itself tell the class", "[input]") {
  std::string table = "x,label\n";
  for (int row = 0; row < 60; ++row) table += row % 2 ? ",hole\n" : std::format("{},value\n", row);
  write("train.csv", table);
  write("new.jsonl", R"({"x":null} {"x":29} {})");
  CHECK(must("cattask learn m t train.csv >/dev/null; cattask predict m t new.jsonl").out ==
        "hole\nvalue\nhole\n");
}

}  // namespace
}  // namespace catena::test
