#include <catch2/catch.hpp>
#include <format>
#include <random>

#include "engine/inspection/listing.h"
#include "tests/browser/served.h"

namespace catena::test {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

TEST_CASE("the server's JSON is the tools' JSON", "[browser]") {
  const Served served(kPhrasesAndTasks);
  for (const auto& [question, command] : std::map<std::string, std::string>{
           {"model", "catinspect m"},
           {"census", "catinspect m --census"},
           {"node?text=Sir+Thomas&top=3", "catinspect m 'Sir Thomas' --top 3"},
           {"node?text=%FF", R"(catinspect m $'\xff')"},
           {"categories?search=a&top=7", "catinspect m --search a --top 7"},
           {"categories?search=SIR&ignore_case", "catinspect m --search SIR --ignore-case"},
           {"longest?search=a", "catinspect m --search a --by length --min-frequency 10 --top 200"},
           {"longest", "catinspect m --by length --min-frequency 10 --top 200"},
           {"phrases?search=Sir", "catinspect m --phrases --search Sir"},
           {"complete?text=Lady+B&words=2", "catpredict complete m 'Lady B' --words 2"},
           {"fill?left=Sir+&right=+was", "catpredict fill m --left 'Sir ' --right ' was'"}})
    CHECK(served.get(question) == served.tool(command));
  CHECK(served.get("tasks") == Json(served.scratch.run("cattask list m --json").json_lines()));

  Json score = served.tool("echo Sir Thomas was odd | catpredict score m");
  score.erase("file");
  score.erase("line");
  CHECK(served.get("score?text=Sir+Thomas+was+odd") == score);

  Json segments = served.get("segment?text=Sir+Thomas+was+odd");
  double bits = 0;
  for (Json& segment : segments) {
    bits += segment["bits"].get<double>();
    segment.erase("bits");
  }
  CHECK(bits / 18 == Approx(score["bits_per_byte"].get<double>()));
  const std::string segmenting = "printf 'Sir Thomas was odd' | catpredict segment m --json";
  CHECK(segments == Json(served.scratch.run(segmenting).json_lines()));
}

TEST_CASE("a model with no byte counts ranks its segments, and explains what it lacks",
          "[browser]") {
  const Served served("cattrain m text --preset paper");
  const Json segments = served.get("segment?text=was+Lady+Bertram+%01");
  CHECK(std::ranges::any_of(segments, [](const Json& each) { return each.value("rank", 0) == 1; }));
  CHECK(segments.back() == Json{{"id", nullptr}, {"text", "\x01"}});
  CHECK_THAT(served.get("complete?text=Sir")["error"], Contains("needs byte counts"));
  CHECK_THAT(served.get("phrases")["error"], Contains("--compose phrases"));
}

TEST_CASE("the index finds what a pass over the vocabulary finds", "[browser]") {
  const Scratch scratch;
  const std::string text = sample_text();
  scratch.write("text", text);
  scratch.must("cattrain m text --preset paper");
  const Model model(scratch / "m");
  const CategoryIndex index(model.vocabulary());
  const auto ids = [](const std::vector<ListEntry>& entries) {
    std::vector<CategoryId> all(entries.size());
    std::ranges::transform(entries, all.begin(), &ListEntry::id);
    return all;
  };
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    const ListQuery query{text.substr(random() % text.size(), random() % 5),
                          round % 4 == 0 ? ListOrder::kLength : ListOrder::kFrequency,
                          random() % 3 * (random() % 100), 1 + random() % 30, round % 3 == 0};
    REQUIRE(ids(list_categories(model, index, query)) == ids(list_categories(model, query)));
  }
}

TEST_CASE("the server lets in only reads of its own address", "[browser]") {
  const Served served("cattrain m text");
  const std::string &url = served.url, origin = url.substr(0, url.find('/', 7));
  const std::string port = origin.substr(origin.rfind(':') + 1);
  CHECK(origin == "http://127.0.0.1:" + port);

  const std::string page = served.raw("-H 'Origin: http://site.test' --compressed " + url);
  CHECK_THAT(page, Contains("200 OK") && Contains("default-src 'none'") && Contains("no-store") &&
                       !Contains("Access-Control") && !Contains("Content-Encoding"));
  const std::string wrong_secret = origin + "/" + std::string(32, '0') + "/";
  for (const auto& [arguments, status] : std::map<std::string, std::string>{
           {"-H 'Host: localhost:1' " + url, "200"},
           {std::format("-H 'Host: site.test:{}' {}", port, url), "403"},
           {"-H 'Host: localhost.site.test' " + url, "403"},
           {"-H 'Host:' " + url, "403"},
           {origin + "/", "403"},
           {origin + "/api/model", "403"},
           {wrong_secret + "api/model", "403"},
           {url.substr(0, url.size() - 1), "302"},
           {"-X PUT --data x " + url + "api/model", "405"},
           {"--data x " + origin + "/api/segment", "403"},
           {"--data-binary @text " + url + "api/segment", "200"},
           {"--data-binary @text --data-binary @text --data-binary @text " + url + "api/segment",
            "413"},
           {"--path-as-is " + url + "../text", "404"},
           {url + "api/node?top=-1", "400"},
           {url + "api/node?text=" + std::string(9000, 'a'), "414"}})
    CHECK_THAT(served.raw(arguments), Catch::StartsWith("HTTP/1.1 " + status));

  const Outcome second = served.scratch.run("timeout 60 catinspect m --serve --port " + port);
  CHECK(second.status == 1);
  CHECK_THAT(second.err, Contains("try another --port"));
  CHECK(served.scratch.run("catinspect missing --serve").status == 1);
  const Background other(served.scratch, "catinspect m --serve");
  CHECK_THAT(other.await("http://"), !Contains(url.substr(origin.size())));
}

TEST_CASE("the server waits for a model whose training starts just after it", "[browser]") {
  const Scratch scratch;
  const Background both(scratch, "(sleep 0.3; echo text | cattrain m) & catinspect m --serve");
  const std::string url = both.await("http://");
  CHECK(
      eventually([&] { return scratch.run(kCurl + url + "api/model").json().contains("edges"); }));
}

TEST_CASE("the server follows its model from before the first checkpoint to its removal",
          "[browser]") {
  const Served served("mkdir m");
  CHECK_THAT(served.get("model")["error"], Contains("first checkpoint"));
  const auto follows = [&](const std::string& change) {
    served.scratch.must(change);
    const Json expected = served.tool("catinspect m");
    return eventually([&] { return served.get("model") == expected; });
  };
  CHECK(follows("cattrain m text --compose phrases"));
  CHECK(!served.get("categories?search=Thomas")["categories"].empty());
  CHECK(follows("catstore forget m Thomas"));
  CHECK(served.get("categories?search=Thomas")["categories"].empty());
  CHECK(follows("rm -r m; echo another model | cattrain m"));
  served.scratch.must("rm -r m");
  CHECK(eventually([&] { return served.get("model").contains("error"); }));
}

}  // namespace
}  // namespace catena::test
