#include <catch2/catch.hpp>
#include <format>

#include "tests/browser/served.h"

namespace catena::test {
namespace {

using Json = nlohmann::json;

TEST_CASE("the page works in Chromium, and learned markup stays text", "[browser]") {
  const Served served(kPhrasesAndTasks);
  const Chromium browser(served.scratch);
  const auto all_is_text = [&] {
    return browser.evaluate("!window.hacked && !document.querySelector('main :is(script,img,b)')");
  };
  browser.open(served.url);
  REQUIRE(browser.shows(".chip", "<script>"));
  CHECK(all_is_text() == true);

  browser.type("#search", "<scr");
  REQUIRE(browser.shows("#result-0", "<scr"));
  REQUIRE(browser.shows("#result-1", "<script>"));
  browser.click("#result-1");
  REQUIRE(browser.shows("h1", "<script>"));
  CHECK(browser.shows(".heading", "composed of"));
  CHECK(all_is_text() == true);

  browser.open(served.url + "#node/%FF");
  REQUIRE(browser.shows("h1", "\\xff"));
  const std::string edge = ".graph .after .chip";
  const Json target = browser.evaluate("document.querySelector('" + edge + " .text').textContent");
  browser.click(edge);
  CHECK(browser.shows("h1", target));

  browser.click("nav [href='#phrases']");
  CHECK(browser.shows(".cloud a", "Lady Bertram"));
  browser.click("nav [href='#tasks']");
  CHECK(browser.shows(".loans .before", "<b>old</b>"));
  CHECK(browser.shows(".loans .after", "new"));
  CHECK(all_is_text() == true);

  browser.click("nav [href='#playground']");
  browser.type("textarea", kImage + " Q Sir Tho");
  REQUIRE(browser.shows(".segments", kImage + " Q Sir Tho"));
  const auto heat = [&](const std::string& text) -> double {
    return browser.evaluate(
        "+[...document.querySelectorAll('.segments a')].find(a => a.text.includes('" + text +
        "')).style.getPropertyValue('--heat')");
  };
  CHECK(heat("Q") > 2 * heat("onerror"));
  REQUIRE(browser.shows(".offers button:first-of-type", "mas"));
  browser.click(".offers button");
  CHECK(browser.shows(".segments", "Sir Thomas"));
  browser.type("[name=left]", "was ");
  browser.type("[name=right]", " Thomas");
  CHECK(browser.shows(".fillers button:first-child", "was Sir Thomas"));
  CHECK(all_is_text() == true);

  // The curve follows a learner that is still running.
  browser.click("nav [href='#overview']");
  REQUIRE(browser.shows(".key", "training"));
  const auto curve = [&] {
    return browser.evaluate("document.querySelector('polyline').getAttribute('points')");
  };
  const Json before = curve();
  {
    const Background learner(
        served.scratch,
        "while tr a-y b-z <text; do sleep .2; done | cattrain m --checkpoint-every 0");
    CHECK(eventually([&] { return curve() != before; }));
  }
  const Json episodes = served.tool("catinspect m")["episodes"];
  CHECK(browser.shows("dd", browser.evaluate("(" + episodes.dump() + ").toLocaleString('en')")));

  CHECK(browser.complaints() == Json::array());
}

TEST_CASE("the playground shows the model's figures, and edits as typing does", "[browser]") {
  const Served served("printf 'Sir Thomas\\n%.0s' $(seq 2000) | cattrain m - text");
  const Chromium browser(served.scratch);
  const auto value_is = [&](const std::string& selector, const std::string& text) {
    return eventually([&] { return browser.property(selector, "value") == text; });
  };
  browser.open(served.url + "#playground");

  // "mas" is both a word and, at a line's end, a run of words.
  browser.type("textarea", "Sir Tho");
  const double probability = served.get("complete?text=Sir+Tho")["candidates"][0]["score"];
  REQUIRE(
      browser.shows(".offers button:first-of-type", std::format("mas{:.0f}%", 100 * probability)));
  const std::vector<double> shown = browser.evaluate(
      "[...document.querySelectorAll('.offers button small')].map(e => parseFloat(e.textContent))");
  CHECK(std::ranges::is_sorted(shown, std::greater()));

  const std::string left = "\ue012", undo = "\ue009z";  // WebDriver's names for keys
  browser.type("textarea", " was" + left + left + left + left);
  REQUIRE(browser.shows(".offers button:first-of-type", "mas"));
  REQUIRE(browser.shows(".segments", "Tho was"));
  browser.click(".offers button");
  CHECK(value_is("textarea", "Sir Thomas was"));
  browser.press(undo);
  CHECK(value_is("textarea", "Sir Tho was"));

  browser.type("[name=left]", "was ");
  browser.type("[name=right]", " Bertram");
  REQUIRE(browser.shows(".fillers button:first-child", "was Lady Bertram"));
  browser.click(".fillers button");
  CHECK(value_is("[name=left]", "was Lady"));

  // Lines, right-to-left text and a joined emoji, in more than an address could hold.
  const std::string family = "👨\u200d👩\u200d👧";
  std::string pasted = "one\n\nשלום עולם\n" + family;
  for (int i = 0; i < 1500; ++i) pasted += "中文";
  browser.evaluate(
      std::format("(e => (e.value = {}, e.dispatchEvent(new "
                  "Event('input'))))(document.querySelector('textarea'))",
                  Json(pasted).dump()));
  REQUIRE(browser.shows(".segments", pasted));
  CHECK(browser.shows(".segments a", family));
  const auto place = [&](const std::string& letter, const std::string& side) -> double {
    return browser.evaluate(
        std::format("[...document.querySelectorAll('.segments a')].find(a => a.text == '{}')"
                    ".getBoundingClientRect().{}",
                    letter, side));
  };
  CHECK(place("ש", "left") > place("ע", "left"));
  CHECK(place("中", "top") > place("ש", "top"));
  CHECK(browser.complaints() == Json::array());
}

TEST_CASE("phrases, searches and unknown texts are shown for what they are", "[browser]") {
  const Served served(kPhrasesAndTasks);
  for (const Json& phrase : Json(served.get("phrases?top=20")["phrases"])) {
    served.scratch.write("phrase", phrase["text"].get<std::string>());
    const Json alone =
        served.scratch.run(kCurl + "--data-binary @phrase " + served.url + "api/phrase").json();
    CHECK(alone["frequency"] == phrase["frequency"]);
  }
  CHECK(served.get("categories?search=N%C3%89&ignore_case")["categories"][0]["text"]
            .get<std::string>()
            .contains("né"));

  const Chromium browser(served.scratch);
  browser.open(served.url + "#phrases");
  browser.type("[aria-label=Filter]", "lady bert");
  REQUIRE(eventually([&] {
    return browser.evaluate(
               "[...document.querySelectorAll('.cloud a')].every(a => a.text.includes('Lady "
               "Bert'))") == true;
  }));
  const Json count = browser.property(".cloud a small", "textContent");
  browser.click(".cloud a");
  CHECK(browser.shows("dd", count));
  browser.evaluate("history.back()");
  CHECK(browser.property("[aria-label=Filter]", "value") == "lady bert");

  browser.type("#search", "thomas");
  CHECK(browser.shows("#result-1", "Thomas"));
  browser.open(served.url + "#node/qzqz");
  CHECK(browser.shows(".doubt", "never occurred"));
  browser.open(served.url + "#node/a%20long%20text%20that%20nobody%20wrote%20Sir%20Tho");
  CHECK(browser.shows(".doubt", "cannot tell"));
  CHECK(browser.complaints() == Json::array());
}

TEST_CASE("a click, the focus and the place on the page outlast a checkpoint", "[browser]") {
  const Served served("cattrain m text");
  const Chromium browser(served.scratch);
  const auto checkpoint = [&] {
    const Json before = served.get("status")["edition"];
    served.scratch.must("echo more | cattrain m");
    REQUIRE(eventually([&] { return served.get("status")["edition"] != before; }));
  };
  browser.resize(390, 500);
  browser.open(served.url);
  const Json link = browser.property("a.chip", "hash");
  CHECK(browser.evaluate("document.documentElement.scrollWidth <= 390") == true);

  browser.evaluate("(window.old = document.querySelector('a.chip')).focus()");
  const double place = browser.evaluate("scrollY");
  REQUIRE(place > 0);
  checkpoint();
  REQUIRE(eventually([&] { return browser.evaluate("old.isConnected") == false; }));
  CHECK(browser.evaluate("document.activeElement.hash") == link);

  browser.hold("a.chip");
  checkpoint();
  served.scratch.must("sleep 1.5");  // longer than the page takes to notice
  browser.release();
  CHECK(eventually([&] { return browser.evaluate("location.hash") == link; }));
  REQUIRE(browser.shows(".heading", "Category"));
  browser.evaluate("history.back()");
  CHECK(
      eventually([&] { return std::abs(browser.evaluate("scrollY").get<double>() - place) < 2; }));
}

}  // namespace
}  // namespace catena::test
