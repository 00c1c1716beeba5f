#include "engine/learning/learner.h"

#include <hwy/targets.h>

#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "tests/support/models.h"
#include "tests/support/plain_learner.h"
#include "tests/support/trained.h"

namespace catena::test {
namespace {

// Hands the learner `document` in pieces of up to `longest` bytes.
void teach(Learner& learner, std::string_view document, size_t longest = SIZE_MAX,
           const LearningMode& mode = {}) {
  std::mt19937_64 random(longest);
  while (!document.empty()) {
    const std::string_view piece = document.substr(0, 1 + random() % longest);
    learner.read(piece, mode);
    document.remove_prefix(piece.size());
  }
  learner.end_document(mode);
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

SettingValues random_settings(std::mt19937_64& random) {
  const auto any = [&](std::initializer_list<const char*> values) {
    return values.begin()[random() % values.size()];
  };
  const std::string left = any({"0", "1", "3", "3", "9"});
  return {{"preset", "paper"},
          {"compose", any({"none", "bound:2", "bound:4", "bound:12", "frac:0.05", "frac:1"})},
          {"left", left},
          {"right", left == "0" ? "2" : any({"0", "1", "3"})},
          {"rate", any({"0.002", "0.01", "0.05", "0.05", "0.5"})},
          {"margin", any({"0", "0.07", "100"})},
          {"no-ratings", any({"false", "false", "true"})},
          {"bytes", any({"false", "true"})},
          {"seed", std::to_string(random())}};
}

// Empty if they agree.
std::string first_difference(const Model& model, const PlainLearner& plain) {
  if (model.vocabulary().id_limit() != plain.categories.size()) return "the number of categories";
  for (uint32_t id = 1; id < plain.categories.size(); ++id) {
    const PlainLearner::Category& expected = plain.categories[id];
    const Category& category = model.vocabulary()[CategoryId(id)];
    if (model.vocabulary().text(CategoryId(id)) != expected.text ||
        category.characters != expected.characters || category.created != expected.created ||
        category.last_seen != expected.last_seen || category.frequency != expected.frequency)
      return "the record of " + expected.text;
    for (size_t position = 0; position < expected.groups.size(); ++position) {
      const EdgeGroup& group = model.graph().groups(CategoryId(id))[position];
      const Edges span = model.graph().edges(group);
      std::vector<PlainLearner::Edge> edges(span.size);
      for (uint32_t i = 0; i < span.size; ++i)
        edges[i] = {static_cast<uint32_t>(span.targets[i]), span.weights[i]};
      if (group.rating != expected.groups[position].rating) return "a rating of " + expected.text;
      if (edges != expected.groups[position].edges) return "the edges of " + expected.text;
    }
  }
  const uint64_t episodes = plain.matched.size();
  if (model.records().clock->episodes != episodes) return "the clock";
  for (uint64_t at = episodes - std::min(episodes, kRecentEpisodes); at < episodes; ++at)
    if (model.records().outcomes[at % kRecentEpisodes].matched != plain.matched[at])
      return "the outcome of episode " + std::to_string(at);
  return "";
}

}  // namespace

TEST_CASE("the learner agrees with the plain one on every vector target", "[learner]") {
  const uint64_t seed = GENERATE(range(0, 30));
  std::mt19937_64 random(seed);
  const SettingValues settings = random_settings(random);
  const std::vector<std::string> documents = {babble(seed, seed % 5 == 0 ? 70'000 : 20'000),
                                              "",
                                              "x",
                                              noise(2000),
                                              repeated("ab", 2000),
                                              babble(seed + 1, 3000)};
  PlainLearner plain(new_settings(settings));
  for (const bool composing : {true, false})
    for (const std::string& document : documents) plain.learn(document, composing);

  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    MutableModel model(Store::in_memory(), settings);
    Learner learner(model);
    for (const bool composing : {true, false}) {
      for (const std::string& document : documents)
        teach(learner, document, 1 + random() % 3000, {.composes = composing});
    }
    hwy::SetSupportedTargetsForTest(0);
    CAPTURE(seed, hwy::TargetName(target));
    CHECK(first_difference(model, plain).empty());
  }
}

TEST_CASE("fixed-point updates follow Figure 5, floor included", "[learner]") {
  const double rate = GENERATE(0.002, 0.01, 0.05, 0.3);
  MutableModel model(Store::in_memory(), {{"preset", "paper"}});
  EdgeGraph& graph = model.records().graph;
  const CategoryId predictor = model.records().add_category("p", 1, 0, 0);
  EdgeGroup& group = *graph.groups(predictor);

  std::mt19937_64 random(1);
  std::map<CategoryId, double> exact;
  for (uint64_t clock = 0; clock < 20'000; ++clock) {
    // One target, seen once, should fade to the floor and go.
    const auto target = CategoryId(clock == 9 ? 99 : 1 + std::countr_zero(random() | 64));
    reinforce_group(graph, group, target, UpdateRule(rate, false), chance_at(clock, 1));
    for (auto& [category, weight] : exact) weight *= 1 - rate;
    exact[target] += rate;
    std::erase_if(exact, [&](const auto& edge) { return edge.second < rate / 5; });
  }
  const Edges edges = graph.edges(group);
  CHECK(edges.size == exact.size());
  for (uint32_t i = 0; i < edges.size; ++i)
    CHECK(edges.weights[i] / 65536.0 == Approx(exact.at(edges.targets[i])).margin(0.004));
}

TEST_CASE("the model does not depend on threads, or on how the text arrives", "[learner]") {
  const std::string method = GENERATE("auto", "phrases", "bound:5", "improve:-2", "mu:5");
  const SettingValues settings = {
      {"compose", method}, {"recycle-every", "5000"}, {"recycle-below", "1"}};
  const std::string text = babble(1, 40'000) + noise(300) + repeated("€", 900) + babble(2, 30'000);
  const auto learned = [&](size_t longest_piece, uint32_t threads) {
    const Scratch scratch;
    MutableModel model(Store::open(scratch / "m"), settings);
    Learner learner(model, threads);
    teach(learner, text, longest_piece);
    model.checkpoint();
    return learned_digest(scratch, "m");
  };
  CAPTURE(method);
  const uint64_t whole = learned(SIZE_MAX, 1);
  CHECK(learned(1, 1) == whole);
  CHECK(learned(3000, 2) == whole);
}

TEST_CASE("no category splits a character, and lengths count characters", "[learner]") {
  const Trained model(repeated("日本語\xe6 ", 50), {{"compose", "bound:3"}});
  CHECK(model.vocabulary()[model.vocabulary().find("日本語")].characters == 3);
  CHECK(model.knows("\xe6"));
  model.vocabulary().for_each([&](CategoryId id) {
    const std::string_view text = model.vocabulary().text(id);
    CHECK(model.vocabulary()[id].characters == model.length_of(text));
    CHECK((text == "\xe6" || text.find("\xe6 ") == text.npos));
  });
}

TEST_CASE("IMPROVE and MU join what goes together, and not what meets by chance", "[learner]") {
  std::mt19937_64 random(1);
  std::string text;
  for (int i = 0; i < 20'000; ++i)
    text += i % 20 == 0 ? "qu" : std::string(1, static_cast<char>('a' + random() % 8));
  const Trained model(text, {{"preset", "paper"}, {"compose", GENERATE("improve:0.5", "mu:10")}});
  REQUIRE(model.knows("qu"));
  CHECK(model.vocabulary()[model.vocabulary().find("qu")].split == 1);
  CHECK_FALSE(model.knows("ab"));
}

TEST_CASE("automatic composition grows as far as the text can be predicted", "[learner]") {
  const auto mean_length = [](const std::string& text) {
    const Trained model(text, {{"bytes", "true"}});
    return online_performance(model.records()).mean_length;
  };
  std::string log;
  for (int i = 0; i < 12'000; ++i)
    log += "session opened for user " + std::to_string(i * 7 % 5) + " by the daemon\n";
  CHECK(mean_length(noise(100'000)) <= 2);
  CHECK(mean_length(log) > 8);
}

TEST_CASE("phrases are whole words that go together", "[learner]") {
  std::string text;
  for (int i = 0; i < 300; ++i) text += babble(i, 100) + "Federal Reserve ";
  const Trained model(text, {{"compose", "phrases"}});
  CHECK(model.knows(" Federal Reserve"));
  CHECK_FALSE(model.knows("al Re"));
}

TEST_CASE("recycling removes what is no longer seen, and its room is used again", "[learner]") {
  SettingValues settings = {{"preset", "paper"}, {"recycle-every", "2000"}};
  std::string text = repeated("xyz", 100);
  for (int i = 0; i < 10; ++i) text += babble(i, 40'000);
  const Trained keeping(text, settings);
  settings["recycle-below"] = "1";
  const Trained recycling(text, settings);

  CHECK(keeping.knows("xy"));
  CHECK_FALSE(recycling.knows("xy"));
  CHECK(recycling.knows("x"));
  CHECK(recycling.vocabulary().id_limit() < keeping.vocabulary().id_limit() / 2);
  CHECK(recycling.graph().pool().bytes() < keeping.graph().pool().bytes() / 2);
}

}  // namespace catena::test
