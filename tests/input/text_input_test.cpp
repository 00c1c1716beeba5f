#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <format>
#include <random>

#include "engine/input/decode.h"
#include "engine/input/months.h"
#include "engine/input/unpack.h"
#include "store/error.h"
#include "tests/input/collector.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;
using namespace std::string_literals;

std::string numbered_lines(int count) {
  std::string text;
  std::mt19937 random(1);
  for (int i = 0; i < count; ++i) text += std::format("line {} holds {}\n", i, random());
  return text;
}

std::string decoded(std::string_view bytes, size_t piece, const InputOptions& options = {}) {
  Trickle trickle(bytes, piece);
  const InputFile file{"file", false, trickle};
  TextStream stream(file, options);
  std::string text;
  while (!stream.peek().empty()) text += stream.read();
  return text;
}

InputOptions with(std::string InputOptions::* option, const std::string& value) {
  InputOptions options;
  options.*option = value;
  return options;
}

TEST_CASE("marks and line ends give the clean text, however the bytes arrive", "[input]") {
  const size_t piece = GENERATE(1, 2, 3, 1000);
  const std::string clean = "é\n😀\n";
  CHECK(decoded(clean, piece) == clean);
  CHECK(decoded("\xef\xbb\xbfé\r\n😀\r\n", piece) == clean);
  CHECK(decoded("\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\0\xde\n\0"s, piece) == clean);
  CHECK(decoded("\xfe\xff\0\xe9\0\n\xd8\x3d\xde\0\0\n"s, piece) == clean);
  CHECK(decoded("\xff\xfe\0\0\xe9\0\0\0"s, piece) == "é");
  CHECK(decoded("é\n\ufeff😀\n\ufeff", piece) == clean);
  CHECK(decoded("é\r😀\r", piece) == clean);
  CHECK(decoded("a\r\r\nb\r", piece) == "a\r\nb\r");
  CHECK(decoded("+/v8 \0\xff\xc3"s, piece) == "+/v8 \0\xff\xc3"s);

  const InputOptions latin = with(&InputOptions::encoding, "latin1");
  CHECK(decoded("caf\xe9\r\n", piece, latin) == "café\n");
  CHECK(decoded("\xef\xbb\xbfé", piece, latin) == "é");
  CHECK(decoded("\x93\xfa\x96\x7b", piece, with(&InputOptions::encoding, "shift_jis")) == "日本");
  CHECK_THROWS_WITH(decoded("\xff\xfe\x61\0\x62"s, piece),
                    Contains("not valid UTF-16LE: it ends inside"));

  InputOptions bytes;
  bytes.bytes = true;
  CHECK(decoded("\xff\xfe\r\n", piece, bytes) == "\xff\xfe\r\n");
}

TEST_CASE("text that grows in conversion is kept whole", "[input]") {
  const std::string text =
      decoded(std::string(300'000, '\x80'), 100'000, with(&InputOptions::encoding, "cp1252"));
  CHECK(text.size() == 900'000);
  CHECK(text.ends_with("€€"));
}

TEST_CASE("compressed files and archives give their text, or say that they are damaged",
          "[input]") {
  const auto [name, command] = GENERATE(table<std::string, std::string>({
      {"a.gz", "gzip -c a >a.gz"},
      {"a.zst", "zstd -q a"},
      {"a.xz", "xz -0 -k a"},
      {"a.bz2", "bzip2 -k a"},
      {"long.zst", "zstd -q --long=28 <a >long.zst"},
      {"a.zip", "zip -q a.zip a"},
      {"a.tgz", "tar czf a.tgz a"},
      {"a.tar.zst", "gzip a && zip -q a.zip a.gz && tar cf - a.zip | zstd -q -o a.tar.zst"},
  }));
  CAPTURE(name);
  const Scratch scratch;
  const std::string text = numbered_lines(12'000);
  scratch.write("a", text);
  scratch.must(command);
  const std::string packed = read_file(scratch / name);
  const DocumentList read({scratch.write("no-extension", packed)});
  CHECK((read.texts == Strings{text}));
  CHECK(read.progress.total == packed.size());

  for (const size_t size : {size_t{0}, size_t{2}, size_t{11}, packed.size() / 2}) {
    CAPTURE(size);
    CHECK_THROWS_WITH(DocumentList({scratch.write(name, packed.substr(0, size))}),
                      Contains(name) && Contains("get a whole copy"));
  }
  std::string altered = packed;
  altered[altered.size() / 2] ^= 1;
  CHECK_THROWS_WITH(DocumentList({scratch.write(name, altered)}), Contains("damaged near byte"));
}

TEST_CASE("the ends of packed data are checked", "[input]") {
  const Scratch scratch;
  scratch.write("a", "one\n");
  scratch.write("empty", "");
  for (const char* tool : {"gzip", "zstd", "xz", "bzip2"}) {
    CAPTURE(tool);
    scratch.must(std::format("{0} <a >1; cat 1 1 >2; {0} <empty >0; head -c -1 2 >cut", tool));
    CHECK(DocumentList({scratch / "2"}).texts == Strings{"one\none\n"});
    CHECK(DocumentList({scratch / "0"}).texts == Strings{""});
    CHECK_THROWS_WITH(DocumentList({scratch / "cut"}), Contains("cut short"));
  }
  scratch.must("tar cf a.tar a; head -c 1024 a.tar >cut.tar; gzip -c a.tar | head -c -3 >cut.tgz");
  CHECK_THROWS_WITH(DocumentList({scratch / "cut.tar"}), Contains("no end mark"));
  CHECK_THROWS_WITH(DocumentList({scratch / "cut.tgz"}), Contains("gzip data is cut short"));

  scratch.must("zip -qP secret locked.zip a; for i in $(seq 9); do gzip <a >b; mv b a; done");
  CHECK_THROWS_WITH(DocumentList({scratch / "locked.zip"}), Contains("encrypted"));
  CHECK_THROWS_WITH(DocumentList({scratch / "a"}), Contains("packed more than 8 deep"));
  CHECK(DocumentList({scratch.write("b", "BZh9 is text")}).texts == Strings{"BZh9 is text"});
}

TEST_CASE("packing is known by any of its signatures, however it arrives", "[input]") {
  const Scratch scratch;
  scratch.write("a", "text\n");
  const std::string command =
      GENERATE("xz --format=lzma <a", "printf '\\x5f\\x2a\\x4d\\x18\\0\\0\\0\\0'; zstd -q <a",
               "tar c a", "tar c --format=v7 a", "tar cT /dev/null; tar c a", "zip -q - a | cat");
  CAPTURE(command);
  const std::string packed = scratch.must(command).out;
  Trickle trickle(packed, 3);
  std::string text;
  const std::string name = command.contains("null") ? "a.tar" : "pipe";
  unpack({name, false, trickle}, {[&](const InputFile& file) {
           while (!file.bytes.peek().empty()) text += file.bytes.read();
         }});
  CHECK(text == "text\n");
}

TEST_CASE("damage after the first member or stream is not passed over", "[input]") {
  const Scratch scratch;
  scratch.must(
      "echo one >a; echo two >b; ln -s a link; zip -qy a.zip a b link; bzip2 <a >1; cat 1 1 "
      ">a.bz2");
  const DocumentList whole({scratch / "a.zip"});
  CHECK(whole.texts == Strings{"one\n", "two\n"});
  CHECK_THAT(whole.remarks, Contains("passed over 1 file") && Contains("a.zip/link"));

  for (const auto& [name, signature] : {std::pair{"a.zip", "PK\3\4"}, {"a.bz2", "BZh"}}) {
    std::string packed = read_file(scratch / name);
    packed[packed.find(signature, 1)] = 'x';
    DocumentList read;
    CHECK_THROWS_WITH(read_text(Strings{scratch.write(name, packed)}, {}, read),
                      Contains("damaged"));
    CHECK(read.texts == Strings{"one\n"});
  }
}

TEST_CASE("text that is plainly not UTF-8, or ends its lines in CR, gets a remark", "[input]") {
  const Scratch scratch;
  const auto read = [&](const std::string& bytes) {
    return DocumentList({scratch.write("a", bytes)});
  };
  CHECK_THAT(read("\xce\xc4\xbc\xfe\xb2\xbb\xb4\xe6\xd4\xda\n").remarks,
             Contains("not UTF-8") && Contains("--encoding"));
  CHECK_THAT(read("caf\xe9 au lait\n").remarks, Contains("--encoding"));
  CHECK_THAT(read("t\0h\0e\0\n\0"s).remarks, Contains("--encoding utf-16le"));
  CHECK(read(numbered_lines(200) + "\xfc\n").remarks.empty());
  CHECK(read("é 日本 \xfc\n50%\r60%\r70%\r\n").remarks.empty());
  CHECK(read("one\rtwo\r").texts == Strings{"one\ntwo\n"});
  CHECK_THAT(read("one\rtwo\r").remarks, Contains("bare CR") && Contains("--bytes"));
}

TEST_CASE("directories and archives are read in a fixed order, less hidden files", "[input]") {
  const Scratch scratch;
  for (const std::string name : {"b", "a/é", "a/1", ".git/x", "._b", "__MACOSX/b", "B"})
    scratch.write("books/" + name, name);
  scratch.must("ln -s .. books/a/loop; mkdir none; tar --sort=name --format=pax -cf b.tar ./books");
  const Strings expected{"B", "a/1", "a/é", "b"};
  CHECK(DocumentList({scratch / "books"}).texts == expected);
  CHECK_THAT(DocumentList({scratch / "books"}).remarks, Contains("passed over 3 files (hidden)"));
  const DocumentList members({scratch / "b.tar"});
  CHECK(members.texts == expected);
  CHECK(members.files[2] == scratch / "b.tar/books/a/é");
  CHECK_THROWS_WITH(check_inputs(Strings{scratch / "none"}, {}), Contains("holds no files"));
  CHECK_THROWS_WITH(check_inputs(Strings{scratch / "gone"}, {}), Contains("gone: No such file"));
}

TEST_CASE("a pipe's text arrives at once, and ticks come while it is silent", "[input]") {
  // Writes the next piece only once the last has arrived and two more ticks have passed.
  struct Conversation : DocumentList {
    void tick(const InputProgress& now) override {
      CHECK(!now.total);
      if (++ticks < 2 || pipe < 0) return;
      ticks = 0;
      REQUIRE((texts.empty() ? "" : texts.back()) == sent);
      if (sent.size() == 3) {
        close(std::exchange(pipe, -1));
        return;
      }
      const std::string next = sent.empty() ? "B\n" : "x";
      REQUIRE(write(pipe, next.data(), next.size()) > 0);
      sent += next;
    }
    int pipe = -1;
    int ticks = 0;
    std::string sent;
  } sink;
  const Scratch scratch;
  const std::string path = scratch / "pipe";
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  sink.pipe = open(path.c_str(), O_RDWR);
  read_text(Strings{path}, {}, sink);
  CHECK(sink.texts == Strings{"B\nx"});
}

TEST_CASE("what a sink throws passes through an archive", "[input]") {
  struct Stop {};
  struct Impatient : DocumentList {
    void tick(const InputProgress& now) override {
      if (now.done > 0) throw Stop();
    }
  } sink;
  const Scratch scratch;
  scratch.write("a", numbered_lines(12'000));
  scratch.must("tar cf a.tar a");
  CHECK_THROWS_AS(read_text(Strings{scratch / "a.tar"}, {}, sink), Stop);
}

TEST_CASE("dates give their month, or an error if they are in doubt", "[input]") {
  for (const char* date : {"1987-02-26",
                           "1987-02-26T23:59:59-05:00",
                           "1987/2/6",
                           "1987-02",
                           "19870226",
                           "02/1987",
                           " 26-FEB-1987 15:01:01.79\x05RM",
                           "9-Feb-1987 00:00:00.00   # guesswork",
                           "Feb. 26, 1987",
                           "February 26th, 1987",
                           "Thu, 26 Feb 1987 15:01:01 GMT",
                           "Thu Feb 26 15:01:01 -0500 1987",
                           "Thu Feb 26 15:01:01 1987",
                           "26/Feb/1987:15:01:01",
                           "26.02.1987",
                           "2/26/1987",
                           "02/02/1987",
                           "February 1987",
                           "541350061",
                           "19870226150101"}) {
    CAPTURE(date);
    CHECK(month_of_date(date, "") == "1987-02");
  }
  // The first second of 2020, which is still 2019 in the local time of this test.
  setenv("TZ", "EST5", 1);
  tzset();
  for (const char* time : {"1577836800", "1577836800.5", "1.5778368e9", "1577836800000",
                           "1577836800000000", "1577836800000000000"}) {
    CAPTURE(time);
    CHECK(month_of_date(time, "") == "2020-01");
    CHECK(month_of_date(time, "%s") == "2020-01");
  }
  unsetenv("TZ");
  tzset();
  CHECK(month_of_date("541350061000", "") == "1987-02");
  CHECK_THROWS_WITH(month_of_date("01/02/1987", ""), Contains("could be in 1987-02 or 1987-01"));
  CHECK(month_of_date("01/02/1987", "%m/%d/%Y") == "1987-01");
  CHECK(month_of_date("01/02/87", "%d/%m/%y") == "1987-02");
  for (const char* date :
       {"01/02/87", "26-FEB-87", "1987", "1987-13-01", "1987022615", "31834", "42010", "soon"}) {
    CAPTURE(date);
    CHECK_THROWS_WITH(month_of_date(date, ""), Contains("--date-format"));
  }
}

TEST_CASE("file names give months to select by", "[input]") {
  for (const char* path : {"1987-06.txt", "2020-01/news_1987_06.gz", "1987/06/a.txt",
                           "19870601.zip/200112newsML.xml", "log.1987-06-30"})
    CHECK(month_of_path(path) == "1987-06");
  for (const char* path : {"reut2-000.sgm", "1987-88.txt", "1987-02_1987-04.txt", "11987-06"})
    CHECK(month_of_path(path).empty());

  const Scratch scratch;
  for (const std::string name : {"1987-02", "1987-03", "1987-10", "1988-01", "notes"})
    scratch.write("news/" + name, name);
  const Strings news{scratch / "news"};
  const auto months = [](const char* list) { return with(&InputOptions::months, list); };
  CHECK(DocumentList(news, months("1987-03..1987-9, 1988-01")).months ==
        Strings{"1987-03", "1988-01"});
  CHECK(DocumentList(news, with(&InputOptions::skip_months, "1987-01..1987-12")).texts ==
        Strings{"1988-01", "notes"});
  CHECK_THROWS_WITH(DocumentList(news, months("1990-01")), Contains("it has 1987-02, 1987-03"));
  CHECK_THROWS_WITH(DocumentList({scratch / "news/notes"}, months("1987-02")),
                    Contains("notes: its month is unknown"));
  for (const char* list : {"June", "1987-13", "1987-04..1987-02", "1987-02..", "1987-02-01"})
    CHECK_THROWS_AS(check_inputs(news, months(list)), UsageError);
  CHECK_THROWS_AS(check_inputs(news, with(&InputOptions::encoding, "klingon")), UsageError);
  CHECK_THROWS_AS(check_inputs(news, with(&InputOptions::date_field, "date")), UsageError);
}

}  // namespace
}  // namespace catena::test
