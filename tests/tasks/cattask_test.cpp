#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <format>

#include "store/catalogue/catalogue.h"
#include "tests/tasks/task_runner.h"

using namespace catena::test;
using Catch::Contains;

TEST_CASE_METHOD(Tasks, "every format of the same numbers gives the same task", "[tasks]") {
  const double objective =
      learn("plain", "+1 1:1 2:2\n-1 1:-1\n+1 1:2.5\n-1 1:-2 2:1\n")["objective"];
  const std::string rows = GENERATE(
      "\xef\xbb\xbf# made by hand\r\n\r\n+1 qid:3 0:1 7:2 # first\r\n-1\t0:-1 7:0\n\n1 "
      "0:+25e-1\n-1.0 7:1 0:-2",
      "id,a,b,Label\n1,1,2,x\n2,-1,0,y\n3,2.5,0,x\n4,-2,1,y\n",
      "class\tb\ta\nx\t2\t1\ny\t0\t-1\nx\t0\t 2.5\ny\t1\t-2\n",
      R"({"a":1,"b":2,"label":true})"
      "\n"
      R"({"b":0,"label":false,"a":-1})"
      "\n"
      R"({"a":2.5,"b":0,"label":true})"
      "\n"
      R"({"a":-2,"b":1,"label":false})"
      "\n",
      R"({"v":[1,2],"target":0})"
      "\n"
      R"({"v":[-1,0],"target":1})"
      "\n"
      R"({"v":[2.5,0],"target":0})"
      "\n"
      R"({"v":[-2,1],"target":1})"
      "\n");
  CAPTURE(rows);
  const json other = learn("other", rows, "--transfer none");
  CHECK(other["objective"] == Approx(objective));
  CHECK(other["classes"].size() == 2);
  CHECK(learn("comma", "a;b;label\n1;2;x\n-1;0;y\n2,5;0;x\n-2;1;y\n",
              "--decimal-comma")["objective"] == Approx(objective));
  CHECK(answers("plain", "1:1.5\n0 1:-3\n", "") == "+1\n-1\n");
}

TEST_CASE_METHOD(Tasks, "bad rows are refused with their line, and leave no model", "[tasks]") {
  const auto [rows, message] = GENERATE(table<std::string, std::string>({
      {"", "no examples"},
      {"1 1:1\n\n1 1:2\n", "line 3: every row"},
      {"1 1:1\n2 1:nan\n", "line 2: at index 1, \"nan\" is not a finite"},
      {"1 1:1\n2 1:1e30\n", "line 2: at index 1, \"1e30\" is out of range"},
      {"1 1:1\n2 99999999999:1\n", "line 2: the index \"99999999999\""},
      {"1 1:1\n2 -4:1\n", "line 2: the index \"-4\""},
      {"1 1:1\n2 3:1 3:2\n", "line 2: the index 3 occurs twice"},
      {"1 1:1\n2 3\n", "line 2: expected INDEX:VALUE"},
      {"1 1:1\n1:2\n", "line 2: the row has no label"},
      {"a,label\n1,x\ninf,y\n", "line 3: in \"a\", \"inf\" is not a finite"},
      {"a,label\n1,0\n2,nan\n", "line 3: the label is NaN"},
      {"1 1:1\nNaN 1:2\n", "line 2: the label is NaN"},
      {"a;label\n1,234;x\n", "line 2: \"1,234\" in \"a\" could be read two ways"},
      {"a,b\n1,x\n", "with --label"},
      {"a,b,label\n#DIV/0!,1,x\n2,1,y\n", "line 2: in \"a\", \"#DIV/0!\" is not a number"},
      {"1,2,3\n4,5,6\n", "if the header is missing"},
      {"__label__a x\n__label__a __label__b y\n", "line 2: the row has 2 labels"},
      {"__label__a x\ny\n", "line 2: the row has no label"},
  }));
  write("rows", rows);
  const Outcome outcome = run("cattask learn m task rows");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("rows") && Contains(message));
  CHECK_FALSE(std::filesystem::exists(*this / "m"));
}

TEST_CASE_METHOD(Tasks, "nothing is overwritten unasked, and wrong usage is named", "[tasks]") {
  learn("t", plane(20, 1));
  const std::string before = answers("t", plane(20, 2));
  write("table", "a,label\n1,up\n");
  const auto [command, status, message] = GENERATE(table<std::string, int, std::string>({
      {"learn m t rows", 1, "--add or --replace"},
      {"learn m u rows --add", 1, "no task \"u\""},
      {"learn m t table --add", 1, "line 2: this row has named columns"},
      {"learn m t rows --replace --cost 0", 2, "--cost"},
      {"learn m t rows --replace --sources u", 1, "no task \"u\""},
      {"learn m t rows --replace --ignore 3", 2, "LIBSVM has none"},
      {"learn m t rows --replace --positive left", 1, "has the label \"left\"; check --positive"},
      {"learn m '' rows", 2, "name"},
      {"predict m t rows --explain", 2, "linear"},
      {"remove m t u", 1, "no task \"u\""},
      {"list nowhere", 1, "nowhere"},
  }));
  const Outcome outcome = run("cattask " + command);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.err, Contains(message));
  CHECK(answers("t", plane(20, 2)) == before);
}

TEST_CASE_METHOD(Tasks, "the defaults cope with mixed units, rare classes and many classes",
                 "[tasks]") {
  const auto sample = [](uint32_t seed, const Rule& rule) {
    std::vector<Point> points = normal_points(600, 3, seed);
    for (Point& point : points) point = {point[0] / 1000, point[1] * 1e5 + 1e7, point[2] * 1e6};
    return as_csv(points, rule);
  };
  const Rule rare = [](const Point& point) { return point[0] > 0.0017 ? "rare one" : "usual"; };
  const Rule quarters = [](const Point& point) {
    return std::format("{} {}", point[0] > 0 ? "nörth" : "south", point[1] > 1e7 ? "east" : "west");
  };
  const Rule rule = GENERATE_COPY(rare, quarters);
  CHECK(learn("t", sample(1, rule), GENERATE("", "--kernel linear"))["scale"] == true);
  const json result = eval("t", sample(2, rule));
  CHECK(result["balanced_accuracy"] > 0.92);
  CHECK(result["confusion"].size() == result["classes"].size());
}

TEST_CASE_METHOD(Tasks, "columns of names become features, and are matched by name", "[tasks]") {
  learn("t", "size,colour,label\n1,red,stop\n2,green,go\n2,red,stop\n1,green,go\n");
  CHECK(answers("t", "note,colour,size\nx,green,1\ny,red,2\n", "") == "go\nstop\n");
  write("test", "size,note\n1,x\n");
  CHECK_THAT(run("cattask predict m t test").err, Contains("no column or key \"colour\""));
  CHECK_THAT(run("cattask learn m t rows --add --ignore size").err, Contains("use --replace"));
}

TEST_CASE_METHOD(Tasks, "likely slips get a remark, once", "[tasks]") {
  write("rows", "n,on,label\n1,true,Stop.\n2,false,go\n3,true,stop\n4,true,stop\n");
  CHECK_THAT(must("cattask learn m t rows").err,
             Contains("\"Stop.\" and \"stop\" are two classes, with 1 and 2 rows"));
  CHECK(must("cattask eval m t rows").err.empty());

  write("test", "n,on,label\n1,yes,halt\n2,no,walk\n");
  const std::string remarks = must("cattask eval m t test").err;
  CHECK_THAT(remarks, Contains("label \"halt\"") && Contains("\"yes\" in \"on\""));
  CHECK(std::ranges::count(remarks, '\n') == 2);
  CHECK_THAT(must("cattask predict m t test").err, Contains("yes") && !Contains("halt"));
  CHECK(answers("t", "n,on\n1,TRUE\n2,False\n") == answers("t", "n,on\n1,true\n2,false\n"));

  write("prices", as_csv(normal_points(20, 2, 1),
                         [](const Point& point) { return std::to_string(point[0]); }));
  CHECK_THAT(must("cattask learn m u prices").err, Contains("20 of the 20 labels have one row"));
}

TEST_CASE_METHOD(Tasks, "under --positive, JSON rows may have no labels, but not all", "[tasks]") {
  const std::string none = R"({"text":"corn","labels":[]})";
  learn("t", none + R"({"text":"oil","labels":["oil","gas"]})", "--positive oil");
  CHECK(answers("t", "corn\noil\n", "") == "not oil\noil\n");
  write("test", none);
  CHECK_THAT(run("cattask eval m t test").err, Contains("line 1: no column or key \"label\""));
}

TEST_CASE_METHOD(Tasks, "related tasks help a task with ten rows", "[tasks]") {
  learn("first", plane(300, 1, 1, 0.6));
  learn("second", plane(300, 2, -0.6, -1));
  const std::string method = GENERATE("auto", "whole");
  double alone = 0, helped = 0;
  for (uint32_t seed = 10; seed < 14; ++seed) {
    learn("t", plane(10, seed), "--replace --transfer none");
    alone += score("t", plane(300, 3)) / 4;
    CHECK(learn("t", plane(10, seed), "--replace --transfer " + method)["sources"].size() == 2);
    helped += score("t", plane(300, 3)) / 4;
  }
  CHECK(helped > alone + 0.1);
}

TEST_CASE_METHOD(Tasks, "sources help a task of too many classes to pair", "[tasks]") {
  const auto cells = [](size_t count, uint32_t seed) {
    const auto band = [](double value) { return std::clamp(std::floor(2 * value), -3.0, 2.0); };
    return as_libsvm(normal_points(count, 12, seed), [&](const Point& point) {
      return std::to_string(6 * band(point[0]) + band(point[1]));
    });
  };
  learn("across", plane(300, 1, 1, 0));
  learn("along", plane(300, 2, 0, 1));
  const std::string options = "--replace --cost 4 --gamma 0.08 --transfer ";
  REQUIRE(learn("t", cells(200, 3), options + "none")["classes"].size() > 32);
  const double alone = score("t", cells(400, 4));
  CHECK(learn("t", cells(200, 3), options + "auto")["sources"].size() == 2);
  CHECK(score("t", cells(400, 4)) > alone + 0.1);
}

TEST_CASE_METHOD(Tasks, "selective transfer says what each source gave", "[tasks]") {
  learn("near", plane(200, 1), "--cost 1 --gamma 0.05");
  std::vector<Point> far = normal_points(200, 12, 2);
  for (Point& point : far) point[5] += 50;
  learn("far", as_libsvm(far, side_of(1, 1)), "--cost 1 --gamma 0.05");
  const json plain = learn("t", plane(80, 3), "--cost 1 --gamma 0.05 --transfer none");
  const json result =
      learn("t", plane(80, 3), "--cost 1 --gamma 0.05 --transfer selective --replace");
  REQUIRE(result["sources"].size() == 1);
  CHECK(result["sources"][0]["task"] == "near");
  CHECK(result["sources"][0]["rows"] == 80);
  CHECK(result["passed_over"][0]["task"] == "far");
  CHECK(result["objective"] < plain["objective"]);  // wider bounds can only lower it
}

TEST_CASE_METHOD(Tasks, "useless sources are passed over with the reason, and change nothing",
                 "[tasks]") {
  const std::vector<Point> points = normal_points(200, 3, 1);
  learn("noise",
        as_csv(points, [&](const Point& point) { return (&point - &points[0]) % 2 ? "a" : "b"; }));
  learn("text", topic_lines({"oil", "corn"}, 20, 1));
  learn("wider", as_csv(normal_points(200, 4, 2), side_of(1, 1)));
  const std::string rows = as_csv(normal_points(10, 3, 3), side_of(1, 1));
  const json result = learn("t", rows);
  learn("alone", rows, "--transfer none");
  CHECK(result["sources"].empty());
  CHECK_THAT(result["passed_over"][0]["reason"], Contains("could be chance"));
  CHECK_THAT(result["passed_over"][1]["reason"], Contains("takes text"));
  CHECK_THAT(result["passed_over"][2]["reason"], Contains("\"x4\""));
  CHECK(answers("t", rows) == answers("alone", rows));

  // A source's columns may be among others, in any order.
  const json wide =
      learn("u", "x4,x3,x2,x1,more,label\n0,0,1,1,0,a\n0,0,-1,-1,1,b\n", "--sources wider");
  CHECK(wide["sources"].size() == 1);
}

TEST_CASE_METHOD(Tasks, "a task keeps its answers when its sources go, and through export",
                 "[tasks]") {
  learn("source", plane(200, 1));
  REQUIRE(learn("t", plane(10, 2))["sources"].size() == 1);
  const std::string before = answers("t", plane(30, 3));
  learn("source", plane(200, 4, -1, 1), "--replace");
  CHECK(must("cattask remove m source --json").json()["borrowers"] == json::array({"t"}));
  CHECK(answers("t", plane(30, 3)) == before);
  CHECK(run("cattask list m --json").json()["task"] == "t");

  must("catstore verify m && catexport m -o dump && rm -r m && catstore import m dump");
  CHECK(answers("t", plane(30, 3)) == before);
  must("cattask remove m t");
  CHECK(catena::Catalogue(*this / "m").list("tasks/").empty());
}

TEST_CASE_METHOD(Tasks, "added rows start from the solution and reach the same one", "[tasks]") {
  const std::string options = "--cost 10 --gamma 0.05 --transfer none";
  const json whole = learn("whole", plane(800, 1) + plane(8, 2), options);
  learn("t", plane(800, 1), options);
  const json added = learn("t", plane(8, 2), "--add");
  CHECK(added["rows"] == 808);
  CHECK(added["objective"] == Approx(whole["objective"].get<double>()).epsilon(1e-5));
  CHECK(added["iterations"] < 0.7 * whole["iterations"].get<double>());
  CHECK(added["drift"]["detected"] == false);

  const json wider = learn("t", "aside 13:9\naside 13:8\n", "--add");
  CHECK(wider["classes"].size() == 3);
  CHECK(answers("t", "13:8.5\n", "") == "aside\n");
}

TEST_CASE_METHOD(Tasks, "drift is reported, and the task follows it", "[tasks]") {
  learn("t", plane(600, 1));
  CHECK(learn("t", plane(150, 2), "--add")["drift"]["detected"] == false);
  const json drift = learn("t", plane(150, 3, 1, -1), "--add")["drift"];
  CHECK(drift["detected"] == true);
  CHECK(drift["error"] > 0.35);
  CHECK(drift["rows_dropped"] > 200);
  CHECK(score("t", plane(300, 4, 1, -1)) > 0.88);
}

TEST_CASE_METHOD(Tasks, "rows displaced by a mislabelled batch come back", "[tasks]") {
  const bool text = GENERATE(false, true);
  const auto rows = [&](size_t count, uint32_t seed) {
    return text ? topic_lines({"oil", "corn"}, count, seed) : plane(count, seed);
  };
  learn("t", rows(200, 1));
  const std::string before = answers("t", rows(40, 3));
  write("good", rows(100, 2));
  must(R"(sed -E 's/^(up|__label__oil)/@\1/; s/^down/up/; s/^__label__corn/__label__oil/;
                  s/^@up/down/; s/^@__label__oil/__label__corn/' good > swapped)");
  CHECK_THAT(must("cattask learn m t swapped --add").err, Contains("--undo 2"));
  CHECK(score("t", rows(100, 3)) < 0.3);
  CHECK(run("cattask list m --json").json()["rows_set_aside"] > 150);

  must("catexport m -o dump && rm -r m && catstore import m dump");
  const json undone = must("cattask restore m t --undo 2 --json").json();
  CHECK(undone["rows"] == 200);
  CHECK(undone["rows_set_aside"] == 100);
  CHECK(answers("t", rows(40, 3)) == before);
  CHECK(learn("t", rows(20, 4), "--add")["batches"] == 3);
  CHECK(run("cattask restore m t --undo 4").status == 2);
  CHECK(must("cattask restore m t --json").json()["rows"] == 320);
}

TEST_CASE_METHOD(Tasks, "a source whose columns mean something else is passed over", "[tasks]") {
  // Of 200 columns, one half varies. Two of that half give the label.
  const auto rows = [](size_t count, uint32_t seed, size_t first) {
    std::vector<Point> points = normal_points(count, 200, seed);
    for (Point& point : points) {
      for (double& value : std::span(point).subspan(100 - first, 100)) value /= 100;
      point[first] *= 5;
    }
    return as_libsvm(points, [=](const Point& point) { return point[first] > 0 ? "up" : "down"; });
  };
  learn("alike", rows(100, 1, 0), "--scale no");
  learn("other", rows(100, 2, 100), "--scale no");
  const json result = learn("t", rows(12, 3, 0), "--scale no");
  CHECK(result["sources"][0]["task"] == "alike");
  CHECK(result["passed_over"][0]["task"] == "other");
  CHECK_THAT(result["passed_over"][0]["reason"], Contains("mean something else"));
}

TEST_CASE_METHOD(Tasks, "a text source with an unrelated rule leaves most draws unharmed",
                 "[tasks]") {
  // The same texts, labelled by whether a word ends in 7.
  write("topics", topic_lines({"oil", "corn"}, 300, 1));
  must(R"(sed -E '/7( |$)/ s/^[^ ]+/__label__yes/; /7( |$)/! s/^[^ ]+/__label__no/' topics |
          cattask learn m sevens)");
  const std::string test = topic_lines({"oil", "corn"}, 200, 2);
  size_t harmed = 0;  // ten labels can agree with the source by chance
  for (uint32_t seed = 3; seed < 15; ++seed) {
    learn("t", topic_lines({"oil", "corn"}, 10, seed), "--replace --transfer none");
    const double alone = score("t", test);
    REQUIRE(learn("t", topic_lines({"oil", "corn"}, 10, seed), "--replace")["sources"].size() == 1);
    harmed += score("t", test) < alone - 0.02 ? 1 : 0;
  }
  CHECK(harmed <= 3);
}

TEST_CASE_METHOD(Tasks, "tasks stored by 0.1.0 keep their answers, and still lend", "[tasks]") {
  must("tar -xf '" CATENA_SOURCE_DIR "/tests/tasks/tasks-0.1.0.tar.zst'");
  for (const std::string task : {"source", "borrower"}) {
    const auto then = must("cat " + task + ".answers").json_lines();
    const auto now = must("cattask predict m " + task + " texts --json").json_lines();
    REQUIRE(now.size() == 18);
    for (size_t row = 0; row < now.size(); ++row) {
      CHECK(now[row]["label"] == then[row]["label"]);
      CHECK(now[row]["score"] == Approx(then[row]["score"].get<double>()).margin(1e-6));
    }
    CHECK(now.back()["probability"] == Approx(0.5));
  }
  CHECK(must("cattask learn m new few --sources source --json").json()["sources"].size() == 1);
  CHECK(must("cattask learn m source few --add --json").json()["rows"] == 86);
}

TEST_CASE_METHOD(Tasks, "a text task reads every format, and shows its evidence", "[tasks]") {
  learn("t", topic_lines({"oil", "corn", "gold"}, 300, 1));
  CHECK(score("t", topic_lines({"oil", "corn", "gold"}, 90, 2)) > 0.95);
  for (const char* rows :
       {"Well, CORN3, corn4\nGold5, then, gold6\n",
        "Call, text, or mail corn3 corn4\ngold5 gold6\n", "<3 corn3 corn4\ngold5 gold6\n",
        "{sighs} corn3 corn4\ngold5 gold6\n", "id,text\n1,\"Well, CORN3, corn4\"\n2,gold5 gold6\n",
        "id, Text\n1, corn3 corn4\n2, gold5 gold6\n",
        "{\"body\":\"corn3 corn4\"}\n{\"body\":\"gold5 gold6\"}\n"}) {
    CAPTURE(rows);
    CHECK(answers("t", rows, "") == "corn\ngold\n");
  }
  CHECK_THAT(answers("t", "common1 oil7\n", "--explain"), Catch::StartsWith("oil\toil7 "));

  learn("one", "__label__a __label__b x\n__label__c y\n__label__b x z\n", "--positive b");
  CHECK(answers("one", "x\n\ny\n", "").starts_with("b\n"));
  CHECK(eval("one", "__label__b __label__c x\n__label__a y\n")["accuracy"] == 1);
}

TEST_CASE_METHOD(Tasks, "text tasks outlast changes of the vocabulary, and still lend", "[tasks]") {
  const std::vector<std::string> topics{"oil", "corn"};
  const std::string test = topic_lines(topics, 200, 2);
  learn("first", topic_lines({"gold", "oil"}, 200, 7));  // before the model has any vocabulary
  write("corpus", topic_lines(topics, 3000, 3));
  must("cattrain m corpus --compose bound:5");
  learn("source", topic_lines(topics, 300, 1));
  const std::string before = answers("source", test, "--json --explain");
  CHECK_THAT(before, Contains("\"kind\":\"category\""));

  write("other", topic_lines({"wheat", "tin"}, 3000, 4));
  must("cattrain m other");
  must("catexport m -o dump && rm -r m && catstore import m dump && catstore compact m");
  CHECK(answers("source", test, "--json --explain") == before);
  learn("t", topic_lines(topics, 6, 5), "--transfer none");
  const double alone = score("t", test);
  CHECK(learn("t", topic_lines(topics, 6, 5), "--replace")["sources"][0]["task"] == "source");
  CHECK(1 - score("t", test) < (1 - alone) / 2);
  const json strange = learn("u", "__label__a ein zwei\n__label__b drei\n", "--sources source");
  CHECK_THAT(strange["passed_over"][0]["reason"], Contains("another kind"));
}

TEST_CASE_METHOD(Tasks, "tasks are learned side by side while the model trains", "[tasks]") {
  write("rows", plane(50, 1));
  must("echo some text | cattrain m && mkfifo pipe");
  must(
      "cattrain m pipe & trainer=$!; exec 3>pipe; echo more text >&3;"
      "printf '%s\\n' a b c d | xargs -P4 -I{} cattask learn m {} rows &&"
      "exec 3>&- && wait $trainer && catstore verify m");
  CHECK(run("cattask list m --json").json_lines().size() == 4);
}

TEST_CASE_METHOD(Tasks, "predict answers while its pipe is still open", "[tasks]") {
  learn("t", "a 1:1\nb 1:-1\n");
  CHECK(must("coproc cattask predict m t; echo 1:-2 >&${COPROC[1]}; read -t 20 label "
             "<&${COPROC[0]}; echo $label")
            .out == "b\n");
}

TEST_CASE_METHOD(Tasks, "lifelong reports curves and transfer, and stores its tasks", "[tasks]") {
  write("a.svm", plane(240, 1, 1, 0.8));
  write("b.svm", plane(240, 2, 0.8, 1));
  const json report = run("cattask lifelong m a.svm b.svm --json").json();
  const json& first = report["tasks"][0]["curve"];
  CHECK(first[0]["rows"] == 10);
  CHECK(first.back()["rows"] == 160);
  CHECK(first[0]["with_earlier"] == first[0]["alone"]);
  CHECK(report["mean_accuracy"] > 0.88);
  CHECK(report["forward_transfer"] > 0.04);
  CHECK(report["backward_transfer"] > 0.04);
  CHECK(report["tasks"][0]["balanced_accuracy"] == first.back()["with_earlier"]);  // once stored
  CHECK(score("b", plane(100, 3, 0.8, 1)) > 0.85);

  CHECK_THAT(run("cattask lifelong m a.svm b.svm").err, Contains("--replace"));
  CHECK_THAT(must("cattask lifelong m a.svm b.svm --test b.svm --test a.svm --replace").out,
             Contains("240") && Contains("forward transfer"));
}
