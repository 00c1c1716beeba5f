
#include <catch2/catch.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <random>

#include "engine/input/formats.h"
#include "tests/input/collector.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

Strings rows_by(size_t piece, const std::string& name, std::string_view bytes,
                const Strings& names) {
  Trickle trickle(bytes, piece);
  RecordList records;
  read_file_records({name, false, trickle}, {}, names, records);
  return records.rows;
}

// The result must not depend on how the bytes arrive.
Strings rows(const std::string& name, std::string_view bytes, const Strings& names = {}) {
  Strings whole = rows_by(kPieceBytes, name, bytes, names);
  for (const size_t piece : {1, 7}) CHECK(rows_by(piece, name, bytes, names) == whole);
  return whole;
}

InputOptions fields(const char* field, const char* date_field = "", const char* months = "") {
  InputOptions options;
  options.fields = {field};
  options.date_field = date_field;
  options.months = months;
  return options;
}

std::string repeated(std::string_view text, size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

TEST_CASE("lines come with their numbers", "[input]") {
  CHECK(rows("a",
             "\xef\xbb\xbf"
             "1 1:2\r\n\nlast") == Strings{"1: 1 1:2", "2: ", "3: last"});
  CHECK(rows("a", "").empty());
}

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

TEST_CASE("JSON records are flattened", "[input]") {
  CHECK(rows("j", R"({"a": "é\n\ud83d\ude00", "u": {"n": 1.50, "t": [true, null, NaN]}, "z": -1})"
                  "\n\n{\"a\": \"\xff\"}") ==
        Strings{"1: a=é\n😀 u.n=1.50 u.t=true u.t=NaN z=-1", "3: a=\xff"});
  CHECK(rows("j", "[\n {\"a\": 1},\n {\n  \"a\": [{\"b\": 2}, 3]\n }\n]\n") ==
        Strings{"2: a=1", "3: a.b=2 a=3"});
  CHECK_THROWS_WITH(rows("j", "{}\n{\"a\": 1\n{}\n"),
                    Contains("j, line 2: not valid JSON by line 3"));
  CHECK_THROWS_WITH(rows("j", "{}\n{\"a\": \"x"), Contains("line 2") && Contains("ends in it"));
  CHECK_THROWS_WITH(rows("j", "{}\n\0{}"s), Contains("line 2: not valid JSON"));
  CHECK_THROWS_WITH(rows("j", "{}\n\"text\"\n"), Contains("line 2: a record must be an object"));
  CHECK_THROWS_WITH(rows("j.json", repeated("[", 100'000)), Contains("nested deeper"));
}

TEST_CASE("SGML is read as Reuters-21578 writes it", "[input]") {
  const std::string sgml =
      "<!DOCTYPE lewis SYSTEM \"lewis.dtd\">\n"
      "<REUTERS TOPICS=\"YES\" SPLIT=\"A\"><TOPICS></TOPICS><TEXT>&#2;none</TEXT></REUTERS>\n"
      "<REUTERS TOPICS=\"YES\" SPLIT=\"B\"><TOPICS><D>oil</D><D>gas</D></TOPICS>\n"
      "<TEXT><BODY>&lt;A> \xfc AT&T & 1 < 2\n&#3;</BODY></TEXT></REUTERS>\n";
  CHECK(rows("r", sgml, {"topics", "BODY", "SPLIT"}) ==
        Strings{"2: SPLIT=A topics=", "3: SPLIT=B topics=oil\ngas BODY=<A> \xfc AT&T & 1 < 2\n"});
}

TEST_CASE("XML is read with its declarations, entities and sections", "[input]") {
  const Strings text{"text"};
  const std::string item =
      "<?xml version=\"1.0\" encoding=\"iso-8859-1\" ?>\n<item date='1996-08-20'>\n"
      "<text>\n <p>caf\xe9</p>\n <p>a <b>bold</b> word</p>\n</text></item>\n";
  CHECK(rows("x", item + item, {"text", "date"}) ==
        Strings{"2: date=1996-08-20 text=café\na bold word",
                "8: date=1996-08-20 text=café\na bold word"});
  CHECK(rows("x",
             "\n<?xml version='1.0'?><n:text xmlns:n='n'>a<!-- b --><![CDATA[&lt; & <]]></n:text>",
             text) == Strings{"2: text=a&lt; & <"});
  CHECK(rows("x", "<!DOCTYPE a [<!ENTITY e 'E'>]><text>&e;&#xe9;&eacute;&hyph;\U0010ff26</text>",
             text) == Strings{"1: text=Eéé&hyph;\U0010ff26"});
  CHECK(rows("x", "<a><row text='1 &amp; 2'/>\n<row text='3'/></a>", text) ==
        Strings{"1: text=1 & 2", "2: text=3"});

  CHECK_THROWS_WITH(rows("x", "<a/>\n<a>\n<text>cut", text),
                    Contains("x, line 3: the file ends inside <text>"));
  CHECK_THROWS_WITH(rows("x", "<a/>\n<a>\n<text></a>", text), Contains("line 3: mismatched tag"));
  CHECK_THROWS_WITH(rows("x", repeated("<a>", 1000), text), Contains("nested deeper"));
}

TEST_CASE("no external entity is loaded, and internal ones cannot explode", "[input]") {
  const Scratch scratch;
  const std::string secret = scratch.write("secret", "secret");
  const std::string dtd = scratch.write("a.dtd", "<!ENTITY e 'secret'>");
  CHECK_THROWS_WITH(
      rows("x", "<!DOCTYPE a [<!ENTITY e SYSTEM '" + secret + "'>]><a>&e;</a>", {"a"}),
      Contains("never loaded"));
  CHECK(rows("x", "<!DOCTYPE a SYSTEM '" + dtd + "'><a>&e;</a>", {"a"}) == Strings{"1: a=&e;"});

  std::string bomb = "<!DOCTYPE a [<!ENTITY e0 '" + repeated("ha", 500) + "'>";
  for (int i = 1; i < 10; ++i)
    bomb += std::format("<!ENTITY e{} '{}'>", i, repeated(std::format("&e{};", i - 1), 10));
  CHECK_THROWS_WITH(rows("x", bomb + "]><a>&e9;</a>", {"a"}), Contains("amplification"));
}

TEST_CASE("a record past the limit is refused", "[input]") {
  class Endless : public ByteStream {
   public:
    explicit Endless(std::string_view start) : start_(start) {}

   private:
    std::string_view fill() override { return start_.empty() ? body_ : std::exchange(start_, {}); }
    std::string_view start_;
    std::string body_ = std::string(kPieceBytes, 'x');
  } endless(GENERATE("one\n", "{}\n{\"a\": \"", "<b>\n<a>"));
  RecordList records;
  CHECK_THROWS_WITH(read_file_records({"big", false, endless}, {}, Strings{"a"}, records),
                    Contains("big, line 2") && Contains("limit of 256 MiB"));
}

TEST_CASE("random texts come back from every format", "[input]") {
  std::mt19937 random(GENERATE(1, 2, 3));
  const Strings atoms{"a",  " ", "\n", "\t",  ",", ";",  "\"",
                      "\\", "<", "&",  "]]>", "é", "😀", "&lt;"};
  std::string csv = "id,text\n", jsonl, xml;
  Strings texts(300);
  for (std::string& text : texts) {
    for (int size = 1 + random() % (random() % 50 == 0 ? 20'000 : 30); size > 0; --size)
      text += atoms[random() % atoms.size()];
    jsonl += nlohmann::json{{"text", text}}.dump() + "\n";
    csv += "1,\"";
    xml += "<text>";
    for (const char c : text) {
      csv.append(c == '"' ? 2 : 1, c);
      xml += c == '<' || c == '&' || c == '>' ? std::format("&#{};", int{c}) : std::string(1, c);
    }
    csv += "\"\n";
    xml += "</text>\n";
  }
  const Scratch scratch;
  for (const std::string& content : {csv, jsonl, xml})
    CHECK((DocumentList({scratch.write("records", content)}, fields("text")).texts == texts));
}

TEST_CASE("each record is a document of its month", "[input]") {
  const Scratch scratch;
  const std::string content = GENERATE(
      "Date,TEXT\n1987-01-01,\n1987-02-01,feb\n1987-03-01,mar\n",
      R"({"date": "1987-01-01"} {"text": "feb", "date": "1987-02-01"} {"date": "1987-03-01", "text": "mar"})",
      "<all><r><date>1987-01-01</date></r><r><text>feb</text><date>1987-02-01</date></r>"
      "<r date2='x'><date>1987-03-01</date><x><text>mar</text></x></r></all>",
      "<all><day date='1987-02-01'><text>feb</text></day><day "
      "date='1987-03-01'><text>mar</text></day></all>");
  const Strings file{scratch.write("news", content)};
  const DocumentList all(file, fields("text", "date"));
  CHECK(all.texts == Strings{"feb", "mar"});
  CHECK(all.months == Strings{"1987-02", "1987-03"});
  CHECK(DocumentList(file, fields("text", "date", "1987-03")).texts == Strings{"mar"});
  CHECK_THROWS_WITH(DocumentList(file, fields("text", "date", "1990-01")),
                    Contains("news: nothing is in the months selected; it has 1987-02, 1987-03"));
  CHECK_THROWS_WITH(DocumentList(file, fields("body")), Contains("news") && Contains("\"body\""));
  CHECK_THROWS_WITH(DocumentList(file, fields("text", "when")),
                    Contains("news, line 1") && Contains("\"when\""));
}

TEST_CASE("a date never passes from one record to the next", "[input]") {
  const Scratch scratch;
  const std::string file =
      scratch.write("a.xml",
                    "<all><r><date>1987-01-01</date></r>\n<r><text>undated</text></r>\n"
                    "<r><date>1987-03-01</date><text>mar</text></r></all>");
  CHECK_THROWS_WITH(DocumentList({file}, fields("text", "date")),
                    Contains("line 2: the record has no date"));
}

TEST_CASE("RCV1's layout is read as it is", "[input]") {
  const Scratch scratch;
  scratch.write("1newsML.xml",
                "<newsitem date='1996-08-20'><text><p>a</p><p>b</p></text></newsitem>");
  scratch.write("2newsML.xml", "<newsitem date='1996-08-20'><title>no text</title></newsitem>");
  scratch.write("3newsML.xml", "<newsitem date='1996-09-01'><text><p>c</p></text></newsitem>");
  scratch.write("rcv1/MD5SUMS", "0123 19960820.zip\n");
  scratch.write("rcv1/news.dtd", "<!-- articles -->\n<!ELEMENT text (p+)>\n");
  scratch.must("zip -q rcv1/19960820.zip [12]*.xml; zip -q rcv1/19960901.zip 3*.xml");
  const Strings corpus{scratch / "rcv1"};
  CHECK(DocumentList(corpus, fields("text", "date")).texts == Strings{"a\nb", "c"});
  CHECK(DocumentList(corpus, fields("text", "", "1996-09")).texts == Strings{"c"});
}

}  // namespace
}  // namespace catena::test
