#include <catch2/catch.hpp>
#include <format>
#include <random>

#include "tests/input/rows.h"

namespace catena::test {
namespace {

using Catch::Contains;

TEST_CASE("tables are read as spreadsheets and people write them", "[input]") {
  const Strings clean{"2: a=1 b=x y"};
  for (const char* table : {"a,b\n1,x y\n", "a;b\r\n1;x y", "a\tb\n1\tx y\n", "a|b\n1|x y\n",
                            "\"a\", \"b\"\n1 , \"x y\"\n\n,\n", "a,b,,\n1,x y,,\n", "a,b\r1,x y\r"})
    CHECK(rows("t.csv", table) == clean);
  CHECK(rows("t.csv", "sep=;\na,b;c\n1,5;2\n") == Strings{"3: a,b=1,5 c=2"});
  CHECK(rows("t.csv", "a,b\n\"x,\n\n\"\"y\"\"\",\"\"\n5\" disk,2\n") ==
        Strings{"2: a=x,\n\n\"y\" b=", "5: a=5\" disk b=2"});
  CHECK(rows("t.tsv", "a\tb\n\"Go,\" she said\t1\n\"x\ty\"\t2\n") ==
        Strings{"2: a=\"Go,\" she said b=1", "3: a=x\ty b=2"});

  CHECK_THROWS_WITH(rows("t.csv", "a,b\n1,2\n1,2,3\n"), Contains("t.csv, line 3: 3 cells"));
  CHECK_THROWS_WITH(rows("t.csv", "a,b\n1\n"), Contains("line 2: 1 cells"));
  CHECK_THROWS_WITH(rows("t.csv", "a,b\n1,\"x\n2,y\n"), Contains("line 2: a quote opens"));
  CHECK_THROWS_WITH(rows("t.csv", "a,b\n1,\"x\n2,\"y\"\n"), Contains("stray quote on line 3"));
}

TEST_CASE("a TSV keeps its rows and texts, whether or not its writer quotes", "[input]") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const bool quotes = GENERATE(false, true), text_first = GENERATE(false, true);
  const Strings plain{"\"cheap", "7\"", "\"Go\" now", "a \"b\"", "\"Great\"", "x", "\""};
  const Strings hard{"two\nlines", "tab\there", "say \"hi\"", "\"", "x", "a\n\nb"};
  std::string table = text_first ? "text\tn\n" : "n\ttext\n";
  Strings expected;
  for (int row = 0; row < 200; ++row) {
    const Strings& texts = quotes ? hard : plain;
    const std::string& text = texts[random() % texts.size()];
    std::string cell = text;
    if (quotes && text.find_first_of("\"\t\n") != text.npos) {
      cell = "\"";
      for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
      cell += '"';
    }
    const auto line = 1 + std::ranges::count(table, '\n');
    expected.push_back(text_first ? std::format("{}: text={} n={}", line, text, row)
                                  : std::format("{}: n={} text={}", line, row, text));
    table += text_first ? std::format("{}\t{}\n", cell, row) : std::format("{}\t{}\n", row, cell);
  }
  CHECK(rows("t.tsv", table) == expected);
}

TEST_CASE("titles, comments and repeated headers are no rows", "[input]") {
  const Strings text{"text"};
  for (const char* above :
       {"Reviews\n\n", "Reviews, June\n\n", "Reviews;\n;\n", "# By: me, text\n# Rows: 1\n"})
    CHECK(rows("t.csv", above + std::string("n;text\n1;a\n"), text) == Strings{"4: n=1 text=a"});
  CHECK(rows("t.csv", "# n,text\n1,a\n", text) == Strings{"2: # n=1 text=a"});
  CHECK(rows("t.csv", "Title\nn,text\n1,a\n\ufeffTitle\nn,text\n2,b\nText,N\nc,3\n", text) ==
        Strings{"3: n=1 text=a", "6: n=2 text=b", "8: Text=c N=3"});
}

TEST_CASE("an empty row is a row, unless it only pads the table", "[input]") {
  CHECK(rows("t.csv", "text\na\n\"\"\n\nb\n\"\"\n\n\n") ==
        Strings{"2: text=a", "3: text=", "4: text=", "5: text=b", "6: text="});
  const RecordList padded = records("t.csv", "a,b\n,\n\n1,2\n,\n,\n");
  CHECK(padded.rows == Strings{"2: a= b=", "4: a=1 b=2"});
  CHECK_THAT(padded.remarks, Contains("bare separators"));
}

TEST_CASE("a table with no header is read once its columns are named", "[input]") {
  const std::string table = "ham\tsee you, then\nspam\ttext\n";
  CHECK_THROWS_WITH(rows("t.tsv", table, {"text"}),
                    Contains("header is missing") && Contains("--columns"));
  CHECK(rows("t.tsv", table, {"body"}, {.columns = {"kind", "body"}}) ==
        Strings{"1: kind=ham body=see you, then", "2: kind=spam body=text"});
}

TEST_CASE("a bad row can be skipped, and takes no other with it", "[input]") {
  const RecordList read =
      records("t.csv", "a,b\n1,2,3\n4,\"x\n5,\"y\"\n6,\"z\n7,8\n", {}, {.skip_bad = true});
  CHECK(read.rows == Strings{"4: a=5 b=y", "6: a=7 b=8"});
  CHECK_THAT(read.remarks, Contains("skipped 3 bad records; the first is t.csv, line 2"));
}

}  // namespace
}  // namespace catena::test
