#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "engine/api/evaluate.h"
#include "engine/api/inspect.h"
#include "engine/api/predict.h"
#include "engine/api/train.h"
#include "engine/text/numbers.h"
#include "store/error.h"
#include "store/names.h"
#include "tests/support/models.h"

namespace catena::test {
namespace {

using Catch::Contains;

// Spells names for a front end while it lives.
struct Spelling {
  explicit Spelling(FrontEnd front_end) { spell_names_for(front_end); }
  ~Spelling() { spell_names_for(FrontEnd::kTools); }
};

NextTexts once(std::string text) {
  return [texts = std::vector{std::move(text)}] mutable { return std::exchange(texts, {}); };
}

}  // namespace

TEST_CASE("each front end gets its own spelling of options and commands", "[api]") {
  const auto [front_end, option, command] = GENERATE(table<FrontEnd, std::string, std::string>(
      {{FrontEnd::kTools, "--date-format needs --date-field", "; cattrain creates"},
       {FrontEnd::kLibrary, R"("date-format" needs "date-field")", "; catena::api::train creates"},
       {FrontEnd::kPython, "date_format needs date_field", "; catena.train creates"}}));
  const Scratch scratch;
  const Spelling spelling(front_end);
  TrainRequest request{scratch / "m", {.files = {scratch.write("a.txt", "text")}}};
  request.plan.reading.date_format = "%Y";
  CHECK_THROWS_WITH(train(request), Contains(option));
  CHECK_THROWS_WITH(Model(scratch / "none"), Contains(command));
}

TEST_CASE("options set by name reach the request, and wrong ones are named", "[api]") {
  TrainRequest request;
  const std::vector<Option> options = training_options(request.plan, request.settings);
  set_options(options, {{"passes", "3"},
                        {"bytes", ""},
                        {"compose-every-pass", "false"},
                        {"checkpoint-every", "0.5"},
                        {"field", "title"},
                        {"field", "body"},
                        {"rate", "0.1"}});
  CHECK(request.plan.passes == 3);
  CHECK(request.plan.reading.fields == std::vector<std::string>{"title", "body"});
  CHECK(request.plan.reading.bytes);
  CHECK_FALSE(request.plan.compose_every_pass);
  CHECK(request.plan.checkpoint_every == 0.5);
  CHECK(request.settings == SettingValues{{"bytes", "true"}, {"rate", "0.1"}});
  CHECK_THROWS_WITH(set_options(options, {{"left", "1"}, {"left", "2"}}),
                    Contains("only one value"));

  const auto [name, value, words] = GENERATE(table<std::string, std::string, std::string>(
      {{"colour", "1", "no option --colour; there are --passes, "},
       {"passes", "0", "--passes takes a whole number from 1 to 1000000, not '0'"},
       {"passes", "-1", "not '-1'"},
       {"passes", "2x", "not '2x'"},
       {"field", "", "--field needs a value"},
       {"checkpoint-every", "nan", "not 'nan'"},
       {"bytes", "maybe", "--bytes takes true or false"}}));
  CHECK_THROWS_WITH(set_options(options, OptionValues{std::pair(name, value)}), Contains(words));
}

TEST_CASE("sizes are read as people write them, and shown so that they read back", "[api]") {
  for (const char* text : {"1536M", "1.5g", "1.5 GiB", "1536mb", "1610612736", "1610612736B"})
    CHECK(parse_size("size", text, 0) == uint64_t{1536} << 20);
  for (const char* text : {"", "G", "-1G", "1GG", "1Gx", "1iB", "nan", "inf", "2000T", "31M"})
    CHECK_THROWS_WITH(parse_size("size", text, 32 << 20), Contains("from 32M to 1024T"));
  for (const uint64_t bytes : {0UL, 1000UL, 1024UL, 3UL << 29, 1UL << 50})
    CHECK(parse_size("size", size_text(bytes), 0) == bytes);
}

TEST_CASE("the typed calls give what the tools print", "[api]") {
  const Scratch scratch;
  const std::string text = babble(1, 20'000), held_out = scratch.write("b.txt", babble(2, 2000));
  scratch.write("a.txt", text);
  const nlohmann::json by_tool = scratch.run("cattrain tool a.txt --json").json();
  const TrainResult trained = train({scratch / "m", {.texts = once(text)}});
  CHECK(trained.complete);
  CHECK(by_tool["edges"] == trained.point.edges);

  const Model model(scratch / "m");
  CHECK(by_tool["categories"] == inspect_model(model).size.categories);
  CHECK(scratch.run("cateval tool b.txt --json").json()["coverage"] ==
        evaluate(model, {{.files = {held_out}}}).total.coverage());
  CHECK(scratch.run("catpredict complete tool a --json").json()["candidates"][0]["text"] ==
        CompleteQueries(model, 5, 1).answer("a")[0].text);
  CHECK_THROWS_AS(FillQueries(model, 0), UsageError);
  CHECK_THROWS_AS(evaluate(model, {}), UsageError);
}

TEST_CASE("an evaluation can be stopped inside one long text", "[api]") {
  const Scratch scratch;
  train({scratch / "m", {.texts = once(babble(1, 20'000))}});
  struct Stop {};
  // The text is shorter than one read, so these calls come from within the evaluator.
  int calls = 0;
  const auto stop = [&](const InputProgress&) {
    if (++calls == 3) throw Stop();
  };
  CHECK_THROWS_AS(evaluate(Model(scratch / "m"), {{.texts = once(babble(2, 30'000))}}, stop), Stop);
}

}  // namespace catena::test
