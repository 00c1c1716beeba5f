#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;
using nlohmann::json;

// A folder with two texts to learn, a.txt and b.txt, and one to hold out, c.txt.
struct Texts : Scratch {
  Texts() {
    for (int file = 0; file < 3; ++file) {
      std::string text;
      for (int line = 0; line < (file < 2 ? 500 : 60); ++line)
        text += babble(1000 * file + line, 50) + "neither one nor the other ";
      write(std::string(1, static_cast<char>('a' + file)) + ".txt", text);
    }
  }
  json ask(const std::string& command) const { return run(command + " --json").json(); }
};

}  // namespace

TEST_CASE("a model that lies among its texts does not learn its own files", "[tools]") {
  const Texts texts;
  const json first = texts.ask("cattrain m .");
  CHECK(texts.ask("cattrain m .")["characters"] == first["characters"]);
  CHECK_THAT(texts.run("cattrain m *").err, Contains("m: is a Catena model"));
}

TEST_CASE("an export that lies among the texts is not learned", "[tools]") {
  const Texts texts;
  const std::string options = GENERATE("", " --bytes");
  const json first = texts.ask("mkdir in && cp c.txt in && cattrain m in" + options);
  texts.must("catexport m -o in/backup.catena && tar -cf in/backup.tar -C in backup.catena");
  CHECK(texts.ask("cattrain m in")["characters"] == first["characters"]);
  CHECK_THAT(texts.run("cattrain m in/*").err, Contains("backup.catena: is a Catena export"));
  texts.must("catstore import restored in/backup.catena");
}

TEST_CASE("the main job: train from a pipe, inspect, evaluate", "[tools]") {
  const Texts texts;
  texts.must("cat a.txt b.txt | cattrain m --preset paper");
  const json summary = texts.ask("catinspect m");
  CHECK(summary["categories"] > 1000);
  CHECK(summary["edges"] > summary["categories"]);
  CHECK(summary["history"].back()["episodes"] == summary["episodes"]);

  const json top = texts.ask("catinspect m --top 1")["categories"][0];
  const json node = texts.ask("catinspect m '" + top["text"].get<std::string>() + "'");
  CHECK(node["is_category"]);
  CHECK(node["frequency"] == top["frequency"]);
  CHECK(node["parts"][0]["text"].get<std::string>() + node["parts"][1]["text"].get<std::string>() ==
        top["text"].get<std::string>());
  REQUIRE(node["groups"].size() == 6);
  CHECK(node["groups"][0]["position"] == -3);
  CHECK(node["groups"][2]["edges"][0]["weight"] > 0);

  const json other = texts.ask("catinspect m 'neither one'");
  CHECK_FALSE(other["is_category"]);
  CHECK(other["segments"].size() > 1);
  CHECK_FALSE(other["near"].empty());

  const json score = texts.ask("cateval m c.txt");
  CHECK(score["matching"] > 0.5);
  CHECK(score["matching"].get<double>() ==
        Approx(score["coverage"].get<double>() * score["mean_length"].get<double>()));
  CHECK(score["top_matching"] > score["matching"]);
  CHECK(score["partial_matching"] > score["matching"]);
  CHECK(score["bits_per_byte"].is_null());

  std::string joined;
  const std::vector<json> tokens = texts.run("catpredict segment m c.txt --json").json_lines();
  for (const json& token : tokens) joined += token["text"];
  CHECK(joined == read_file(texts / "c.txt"));
  CHECK(tokens.size() == score["episodes"]);
}

TEST_CASE("lists are in the order asked for, and hold what was searched for", "[tools]") {
  const Texts texts;
  texts.must("cattrain m a.txt --preset paper");
  for (const std::string order : {"frequency", "length", "rating", "degree"}) {
    const json list = texts.ask("catinspect m --search e --top 20 --by " + order)["categories"];
    REQUIRE(list.size() == 20);
    for (size_t i = 1; i < list.size(); ++i) {
      CHECK(list[i - 1][order] >= list[i][order]);
      CHECK_THAT(list[i]["text"], Contains("e"));
    }
  }
}

TEST_CASE("a model depends on the input and the seed, and on nothing else", "[tools]") {
  const Texts texts;
  const std::string options = GENERATE("", " --preset paper --compose frac:0.1");
  texts.must("cattrain whole a.txt b.txt --threads 1" + options);
  texts.must("cattrain split a.txt --threads 4" + options + " && cattrain split < b.txt");
  CHECK(learned_digest(texts, "split") == learned_digest(texts, "whole"));
  texts.must("cattrain other a.txt b.txt --seed 2" + options);
  CHECK(texts.ask("catinspect other e")["groups"] != texts.ask("catinspect whole e")["groups"]);
}

TEST_CASE("further passes neither compose nor count, unless asked", "[tools]") {
  const Texts texts;
  const json once = texts.ask("cattrain once a.txt --compose frac:0.1");
  const json twice = texts.ask("cat a.txt | cattrain twice --compose frac:0.1 --passes 2");
  const json again =
      texts.ask("cattrain again a.txt --compose frac:0.1 --passes 2 --compose-every-pass");
  CHECK(twice["characters"] == 2 * once["characters"].get<int>());
  CHECK(twice["categories"] == once["categories"]);
  CHECK(again["categories"] > once["categories"]);
  CHECK(texts.ask("catinspect twice neither")["count"] == 500);
}

TEST_CASE("the history keeps the tests made along the way", "[tools]") {
  const Texts texts;
  texts.must("cattrain m a.txt b.txt --preset paper --test c.txt --test-every 5000");
  const json history = texts.ask("catinspect m")["history"];
  REQUIRE(history.size() > 3);
  CHECK(history[0]["episodes"].get<double>() == Approx(5000).margin(3));
  CHECK(history[0].contains("test_matching"));
  CHECK(history.back()["test_matching"] == texts.ask("cateval m c.txt")["matching"]);
}

TEST_CASE("adapting helps on new text, and leaves the model as it was", "[tools]") {
  const Texts texts;
  texts.must("cattrain m a.txt && for i in $(seq 50); do echo quite a new line; done > new.txt");
  const std::string before = export_of(texts / "m");
  CHECK(texts.ask("cateval m new.txt --adapt")["bits_per_byte"].get<double>() <
        texts.ask("cateval m new.txt")["bits_per_byte"].get<double>() / 4);
  CHECK((export_of(texts / "m") == before));
}

TEST_CASE("each query is answered as it arrives", "[tools]") {
  const Texts texts;
  texts.must("cattrain m a.txt b.txt");
  const auto first_answer = [&](const std::string& verb, const std::string& query) {
    return texts
        .run("coproc catpredict " + verb + " m --json; echo '" + query +
             "' >&${COPROC[1]}; read -r -t 60 answer <&${COPROC[0]}; printf %s \"$answer\"")
        .json();
  };
  CHECK(first_answer("complete", "nor the ot")["candidates"][0]["text"] == "her");
  CHECK(first_answer("fill",
                     R"({"left": "neither one ", "right": " the"})")["candidates"][0]["text"] ==
        "nor");
  CHECK(first_answer("score", "ZQXJ")["novelty"] > 8);

  const Outcome mixed = texts.run(R"(printf 'oops\n{"left": "nor"}\n' | catpredict fill m)");
  CHECK(mixed.status == 1);
  CHECK(std::ranges::count(mixed.out, '\n') == 2);
  CHECK_THAT(mixed.err, Contains("line 1"));
}

TEST_CASE("score picks the odd lines, and shows them as text", "[tools]") {
  const Texts texts;
  texts.write("log", "neither one\nnor ZQ\x1b[HXW\nthe other\n");
  texts.must("cattrain m a.txt");
  for (const std::string filter : {"--top 1", "--threshold 5"}) {
    const std::string out = texts.must("catpredict score m log " + filter).out;
    CHECK_THAT(out, Contains("2: nor [[ZQ") && !Contains("\x1b") && !Contains("other"));
  }
}

TEST_CASE("a mistake gets a clear error, and leaves nothing behind", "[tools]") {
  const Texts texts;
  texts.must("cattrain paper a.txt --preset paper && mkdir folder && touch folder/mine");
  const std::string listing = "find . -type f -exec cksum {} + -o -print | grep -v lock | sort";
  const std::string before = texts.must(listing).out;
  const std::vector<std::tuple<std::string, int, std::string>> mistakes = {
      {"cattrain m a.txt missing.txt", 1, "missing.txt"},
      {"cattrain m a.txt --test missing.txt", 1, "missing.txt"},
      {"cattrain m a.txt --compose bound", 2, "bound:4"},
      {"cattrain m a.txt --test-every 5000", 2, "requires --test"},
      {"cattrain m a.txt --rate 2", 2, "--rate"},
      {"cattrain m a.txt --left 0 --right 0", 2, "--left"},
      {"cattrain m a.txt --nonsense", 2, "--nonsense"},
      {"cattrain folder a.txt", 1, "folder"},
      {"cattrain paper b.txt --left 1", 2, "--left=3"},
      {"cateval m c.txt", 1, "m"},
      {"cateval paper", 1, "no text"},
      {"catinspect folder", 1, "folder"},
      {"catpredict complete paper nei", 1, "default preset"},
      {"catpredict paper", 2, "--help"}};
  for (const auto& [command, status, words] : mistakes) {
    CAPTURE(command);
    const Outcome outcome = texts.run(command);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains(words));
  }
  CHECK(texts.must(listing).out == before);
}

TEST_CASE("a closed pipe ends a tool quietly", "[tools]") {
  const Texts texts;
  texts.must("cattrain m a.txt --preset paper");
  CHECK(texts.run("yes | catpredict segment m | head -1").err.empty());
}

}  // namespace catena::test
