#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tests/browser/chromium.h"

namespace catena::test {

inline const std::string kScript = "<script>window.hacked=1</script>";
inline const std::string kImage = "<img src=x onerror=hacked=1>";

inline std::string sample_text() {
  const std::vector<std::string> pieces = {"Sir Thomas", "Lady Bertram", "was", "very",  "glad",
                                           "sorry\n",    "\xff",         "né",  kScript, kImage};
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 100'000) text += pieces[random() % pieces.size()] + " ";
  return text;
}

// The model `m`, and its server.
struct Served {
  using Json = nlohmann::json;

  explicit Served(const std::string& training) {
    scratch.write("text", sample_text());
    scratch.must(training);
    url = server.emplace(scratch, "catinspect m --serve").await("http://");
  }

  Json get(const std::string& question) const {
    return scratch.run(kCurl + "'" + url + "api/" + question + "'").json();
  }
  std::string raw(const std::string& arguments) const {
    return scratch.must(kCurl + "--include " + arguments).out;
  }
  Json tool(const std::string& command) const { return scratch.run(command + " --json").json(); }

  Scratch scratch;
  std::optional<Background> server;
  std::string url;
};

inline const std::string kPhrasesAndTasks = R"(
  cattrain m text --compose phrases
  rows() { for i in $(seq "$1"); do echo "__label__a glad was $i"; echo "__label__b sorry very $i"; done; }
  rows 30 | cattask learn m '<b>old</b>' && rows 3 | cattask learn m new --transfer whole)";

}  // namespace catena::test
