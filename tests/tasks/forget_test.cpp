#include <catch2/catch.hpp>

#include "engine/tasks/secret_pieces.h"
#include "store/catalogue/catalogue.h"
#include "tests/tasks/task_runner.h"

using namespace catena::test;

namespace {

struct Forgetting : Tasks {
  // Every value of the tasks, uncompressed and in lower case.
  std::string stored() const {
    const catena::Catalogue catalogue(*this / "m");
    std::string all;
    for (const std::string& key : catalogue.list("tasks/")) all += key + *catalogue.get(key);
    for (char& c : all) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return all;
  }

  // Forgets a text twice, and checks that `piece` goes and that the second time changes nothing.
  json forget(const std::string& text, const std::string& piece) const {
    REQUIRE(stored().contains(piece));
    write("secret", text);
    json report = must("catstore forget m --json < secret").json();
    const std::string after = stored();
    CHECK_FALSE(after.contains(piece));
    CHECK(run("grep -rqiF '" + piece + "' m").status == 1);
    CHECK(must("catstore forget m --json < secret").json()["tasks_changed"].empty());
    CHECK((stored() == after));
    must("catstore verify m");
    return report;
  }

  const std::string topics = topic_lines({"oil", "corn"}, 120, 1);
  const std::string leak = "__label__oil curl -u me:Zq7xK9vW2pLm4Rt8Yb host\n";
};

}  // namespace

TEST_CASE("a secret's pieces are found, and its ordinary words are not", "[tasks]") {
  const auto [secret, other, found] = GENERATE(table<std::string, std::string, bool>({
      {"export KEY=Zq7xK9vW2pLm4Rt8Yb", "it began ZQ7XK9", true},
      {"export KEY=Zq7xK9vW2pLm4Rt8Yb", "export the key", false},
      {"password=xkqzvbnm", "use xkqzvbnm", true},
      {"password=xkqzvbnm", "a new password", false},
      {"correct horse battery staple", "Horse\n  battery staple", true},
      {"correct horse battery staple", "a correct answer on a horse", false},
      {"4821", "pin4821", true},
      {" ", "a b", false},
  }));
  CAPTURE(secret, other);
  CHECK(catena::tasks::SecretPieces(secret).occur_in(other) == found);
}

TEST_CASE_METHOD(Forgetting, "tasks end as if they had never seen the secret", "[tasks]") {
  const std::string few = topic_lines({"oil", "corn"}, 6, 2),
                    test = topic_lines({"oil", "corn"}, 20, 3);
  learn("source", topics);
  learn("borrower", few);
  const std::string expected = answers("source", test) + answers("borrower", test);
  must("rm -r m");

  learn("source", topics + leak + "__label__corn half of it: zq7xk9vw2plm4r\n");
  REQUIRE(learn("borrower", few)["sources"].size() == 1);
  learn("apart", plane(20, 1));
  const json report = forget("export KEY=Zq7xK9vW2pLm4Rt8Yb", "q7xk");
  CHECK(report["task_rows"] == 2);
  CHECK(report["tasks_changed"] == json::array({"borrower", "source"}));
  CHECK(answers("source", test) + answers("borrower", test) == expected);
}

TEST_CASE_METHOD(Forgetting, "a borrower loses the secret of a source that is gone", "[tasks]") {
  learn("source", topics + leak + "__label__oil red horse on a staple\n");
  REQUIRE(learn("borrower", topic_lines({"oil", "corn"}, 6, 2))["sources"].size() == 1);
  CHECK_THAT(must("cattask remove m source").err, Catch::Contains("borrower"));
  const auto [text, piece] = GENERATE(table<std::string, std::string>(
      {{"Zq7xK9vW2pLm4Rt8Yb", "q7xk"}, {"red horse on a staple", "staple"}}));
  CHECK(forget(text, piece)["tasks_changed"] == json::array({"borrower"}));
}

TEST_CASE_METHOD(Forgetting, "rows that are set aside are forgotten too", "[tasks]") {
  learn("t", topics);
  learn("t", leak, "--add");
  must("cattask restore m t --undo 2");
  CHECK(forget("Zq7xK9vW2pLm4Rt8Yb", "q7xk")["task_rows"] == 1);
  CHECK(must("cattask restore m t --json").json()["rows"] == 120);
}

TEST_CASE_METHOD(Forgetting, "a secret goes from values, labels, columns and names", "[tasks]") {
  learn("value", "n,who,label\n1,ann,a\n2,bob,b\n3,hunter22,a\n");
  learn("label", "n,label\n1,a\n2,b\n3,hunter22\n");
  learn("column", "n,hunter22,hunter22 x,label\n1,5,p,a\n2,6,q,b\n");
  learn("of-hunter22", "n,label\n1,a\n2,b\n");
  learn("emptied", "n,label\n1,a\n2,hunter22\n");
  learn("bystander", "m,label\n1,a\n2,b\n", "--sources of-hunter22,column");
  const json report = forget("hunter22", "hunter");
  CHECK(report["task_rows"] == 3);
  CHECK(report["tasks_removed"] == json::array({"emptied"}));
  for (const char* task : {"label", "column", "task-1"})
    CHECK(answers(task, "n,x\n1,0\n2,0\n", "") == "a\nb\n");
  CHECK(must("cattask list m value --json").json()["rows"] == 2);

  learn("number", "n,label\n1,a\n2,b\n482113,a\n");
  CHECK(must("catstore forget m 482113 --json").json()["task_rows"] == 1);
}
