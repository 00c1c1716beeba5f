#include <catch2/catch.hpp>
#include <format>

#include "tests/input/rows.h"
#include "tests/support/scratch.h"

namespace catena::test {
namespace {

using Catch::Contains;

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

TEST_CASE("entities mean the same in attributes and in text, and nothing in CDATA", "[input]") {
  const std::string written = "&eacute;&nbsp;&Omega;&hearts;&foo;&amp;&#55357;&#56832;&#xd83d;";
  const Strings expected{"1: t=é\u00a0Ω♥&foo;&😀\ufffd"};
  for (const std::string prolog :
       {"", "<?xml version='1.0' standalone='yes'?>", "<!-- <![CDATA[ -->"}) {
    CHECK(rows("x", std::format("{}<r t='{}'/>", prolog, written), {"t"}) == expected);
    CHECK(rows("x", std::format("{}<t>{}</t>", prolog, written), {"t"}) == expected);
  }
  CHECK(rows("x", "<t><![CDATA[&#3;&eacute;]]]>&#3;&eacute;</t>", {"t"}) ==
        Strings{"1: t=&#3;&eacute;]é"});
  CHECK(rows("x",
             "<!DOCTYPE r [<!ENTITY a '&b;'><!ENTITY b 'B'><!ENTITY copy 'C'>]><r t='&a;&copy;'/>",
             {"t"}) == Strings{"1: t=BC"});
}

TEST_CASE("a bad element can be skipped, and takes no other with it", "[input]") {
  const RecordList read = records("x",
                                  "<all>\n<r><t>a</t><d>1</d></r>\n<r><t>b<br></t><d>2</d></r>\n"
                                  "<r><t>c</t><d>3</d></r>\n<r><t>d</t><d>4</d></r>\n</all>\n",
                                  {"t", "d"}, {.skip_bad = true});
  CHECK(read.rows == Strings{"2: t=a d=1", "4: t=c d=3", "5: t=d d=4"});
  CHECK_THAT(read.remarks, Contains("skipped 1 bad record; the first is x, line 3"));
}

}  // namespace
}  // namespace catena::test
