
#include <catch2/catch.hpp>
#include <format>
#include <nlohmann/json.hpp>
#include <random>

#include "engine/input/text_records.h"
#include "tests/input/rows.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;

InputOptions fields(const char* field, const char* date_field = "", const char* months = "") {
  InputOptions options;
  options.fields = {field};
  options.date_field = date_field;
  options.months = months;
  return options;
}

TEST_CASE("lines come with their numbers", "[input]") {
  CHECK(rows("a",
             "\xef\xbb\xbf"
             "1 1:2\r\n\nlast") == Strings{"1: 1 1:2", "2: ", "3: last"});
  CHECK(rows("a", "").empty());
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
  CHECK_THROWS_WITH(records.read({"big", false, endless}, {"a"}),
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
  CHECK_THAT(DocumentList(corpus, fields("text")).remarks,
             Contains("passed over 2 files (in no format of records)") && Contains("MD5SUMS"));
  CHECK(DocumentList(corpus, fields("text", "date")).texts == Strings{"a\nb", "c"});
  CHECK(DocumentList(corpus, fields("text", "", "1996-09")).texts == Strings{"c"});
}

TEST_CASE("several fields give their texts in the order asked for", "[input]") {
  const Scratch scratch;
  const std::string content =
      GENERATE("ТЕКСТ,başlık\nb,a\nc,\n", R"({"ТЕКСТ": "b", "başlık": "a"} {"ТЕКСТ": "c"})",
               "<all><r><ТЕКСТ>b</ТЕКСТ><başlık>a</başlık></r><r><ТЕКСТ>c</ТЕКСТ></r></all>");
  const Strings file{scratch.write("news", content)};
  CHECK(DocumentList(file, {.fields = {"BAŞLIK", "текст"}}).texts == Strings{"a", "b", "c"});
  CHECK_THROWS_WITH(DocumentList(file, {.fields = {"текст", "titel"}}), Contains("\"titel\""));
}

TEST_CASE("an unfinished last record waits only where the file is read again", "[input]") {
  const Scratch scratch;
  const std::string cut =
      GENERATE("{\"text\": \"a\"}\n{\"text\": \"cut of", "[{\"text\": \"a\"},\n{\"te",
               "text,n\na,1\n\"cut\nof", "text,n\na,1\ncut of", "<all><text>a</text>\n<text>cut of",
               "<text>a</text>\n<te");
  CAPTURE(cut);
  const Strings file{scratch.write("log", cut)};
  const InputOptions training{.fields = {"text"}, .leave_unfinished = true};
  const DocumentList read(file, training);
  CHECK(read.texts == Strings{"a"});
  CHECK_THAT(read.remarks, Contains("log, line") && Contains("waits for the next run"));

  DocumentList failed;
  CHECK_THROWS_WITH(read_text(file, fields("text"), failed), Contains("log, line"));
  CHECK(failed.texts == Strings{"a"});
  scratch.must("gzip log");
  CHECK_THROWS_WITH(DocumentList({scratch / "log.gz"}, training), Contains("log.gz, line"));
}

TEST_CASE("a record with a bad date is skipped and counted like any other", "[input]") {
  const Scratch scratch;
  const Strings file{scratch.write("a.csv", "text,date\na,1987-02\nb,soon\nc,\nd,1987-03\n")};
  InputOptions options = fields("text", "date");
  CHECK_THROWS_WITH(DocumentList(file, options), Contains("line 3") && Contains("--skip-bad"));
  options.skip_bad = true;
  const DocumentList read(file, options);
  CHECK(read.texts == Strings{"a", "d"});
  CHECK_THAT(read.remarks, Contains("skipped 2 bad records") && Contains("a.csv, line 3"));
  CHECK_THROWS_WITH(DocumentList({scratch.write("b.csv", "text,date\nb,soon\n")}, options),
                    Contains("no record is good"));
}

TEST_CASE("records come with their line, their id and their bytes", "[input]") {
  struct Sink : TextRecordSink {
    void header(std::string_view source) override { sources += source; }
    void record(const TextRecord& record) override {
      found.push_back(
          std::format("{} {} {}", record.document.line, record.id, record.texts.size()));
      sources += record.source;
    }
    Strings found;
    std::string sources;
  } sink;
  const Scratch scratch;
  const std::string table = "id;text\r\nx; \"two\r\nlines\"\r\ny;\r\nz;last";
  read_text_records(Strings{scratch.write("a.csv", table)}, fields("text"), "ID", sink);
  CHECK(sink.found == Strings{"2 x 1", "4 y 0", "5 z 1"});
  CHECK(sink.sources == table);
}

}  // namespace
}  // namespace catena::test
