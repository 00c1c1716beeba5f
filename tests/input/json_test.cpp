#include <catch2/catch.hpp>

#include "tests/input/rows.h"

namespace catena::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

TEST_CASE("JSON records are flattened", "[input]") {
  CHECK(rows("j", R"({"a": "é\n\ud83d\ude00", "u": {"n": 1.50, "t": [true, null, NaN]}, "z": -1})"
                  "\n\n{\"a\": \"\xff\"}") ==
        Strings{"1: a=é\n😀 u.n=1.50 u.t=true u.t= u.t=NaN z=-1", "3: a=\xff"});
  CHECK(rows("j", "[\n {\"a\": 1},\n {\n  \"a\": [{\"b\": 2}, 3]\n }\n]\n") ==
        Strings{"2: a=1", "3: a.b=2 a=3"});
  CHECK_THROWS_WITH(rows("j", "{}\n{\"a\": 1\n{}\n"),
                    Contains("j, line 2: not valid JSON by line 3"));
  CHECK_THROWS_WITH(rows("j", "{}\n{\"a\": \"x"), Contains("line 2") && Contains("ends in it"));
  CHECK_THROWS_WITH(rows("j", "{}\n{\"a\": \"x\0\0"s), Contains("line 2") && Contains("NUL"));
  CHECK_THROWS_WITH(rows("j", "{}\n\"text\"\n"), Contains("line 2: a record must be an object"));
  CHECK_THROWS_WITH(rows("j.json", repeated("[", 100'000)), Contains("nested deeper"));
}

TEST_CASE("JSON is read as programs write it", "[input]") {
  const Strings text{"t"};
  CHECK(rows("j", R"({"t": "a\ud83d \ude00\ud83d", "n": 1e400, "p": "C:\dir",})", text) ==
        Strings{"1: t=a\ufffd \ufffd\ufffd n=1e400 p=C:\\dir"});
  CHECK(rows("j", R"({"t": "a", "deep": )" + repeated("[", 5000) + repeated("]", 5000) + "}",
             text) == Strings{"1: t=a"});
  CHECK_THROWS_WITH(rows("j", R"({"t": "C:\dir"})", text), Contains("unknown escape"));

  const RecordList crashed = records("j", "{\"t\": 1}\n\0\0{\"t\": 2}\n\ufeff{\"t\": 3}"s, text);
  CHECK(crashed.rows == Strings{"1: t=1", "2: t=2", "3: t=3"});
  CHECK_THAT(crashed.remarks, Contains("NUL"));
}

TEST_CASE("an array of bytes or of rich text is one text", "[input]") {
  CHECK(rows("j", R"({"t": [27, 195, 169], "v": [1, 2]})", {"t"}) == Strings{"1: t=\x1bé v=1 v=2"});
  CHECK(rows("j", R"({"t": ["a", [98]]})", {"t"}) == Strings{"1: t=a t=b"});
  CHECK(rows("j", R"({"t": ["a ", {"type": "bold", "text": "b"}, " c"]})", {"t"}) ==
        Strings{"1: t=a b c"});
}

TEST_CASE("records are found in an array inside an object", "[input]") {
  const std::string wrapped =
      "{\"id\": 0, \"all\": {\"data\": [\n{\"t\": 1, \"id\": 2},\n{\"t\": 3}]}, \"next\": null}";
  for (const Strings& names :
       {Strings{"all.data.t"}, {"t"}, {"T", "id"}, {"all.data.t", "all.data.id"}})
    CHECK(rows("j", wrapped, names) == Strings{"2: t=1 id=2", "3: t=3"});

  // The record is the smallest object that holds all the names.
  const std::string post = R"({"on": 1, "replies": [{"t": "a", "by": 2}, {"t": "b"}]})";
  CHECK(rows("j", post, {"replies.t", "on"}).size() == 1);
  CHECK(rows("j", post + post, {"replies.t"}).size() == 2);
  CHECK(rows("j", post + post, {"replies.t", "replies.by"}).size() == 4);
  CHECK_THROWS_WITH(rows("j", post + post, {"t"}),
                    Contains("no record has the key \"t\"") && Contains("replies.t"));
  CHECK_THROWS_WITH(rows("j", R"({"train": [{"t": 1}], "test": [{"t": 2}]})", {"t"}),
                    Contains("could be in \"test\" or in \"train\""));
}

TEST_CASE("a bad JSON record can be skipped, and takes no other with it", "[input]") {
  const InputOptions skipping{.skip_bad = true};
  const RecordList lines = records(
      "j", "{\"t\": \"cut\n{\"t\": 2}\n{\"t\":\n{\"t\": 4}\nwarning\n{\"t\": \"x\0\0{\"t\": 6}\n{"s,
      {}, skipping);
  CHECK(lines.rows == Strings{"2: t=2", "4: t=4", "6: t=6"});
  CHECK_THAT(lines.remarks, Contains("skipped 5 bad records; the first is j, line 1"));
  CHECK(rows("j", "[\n {\n  \"t\": ?,\n  \"u\":\n  {}\n },\n {\"t\": 2}\n]", {}, skipping) ==
        Strings{"7: t=2"});
  CHECK_THROWS_WITH(rows("j", R"([{"t": 1}, {"t": ?}, {"t": 3}])", {}, skipping),
                    Contains("cannot be told apart"));
}

}  // namespace
}  // namespace catena::test
