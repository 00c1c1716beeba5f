#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "engine/contexts/text_scorer.h"
#include "engine/evaluation/evaluator.h"
#include "engine/evaluation/target_results.h"
#include "engine/prediction/novelty.h"
#include "tests/support/models.h"
#include "tests/support/trained.h"

namespace catena::test {
namespace {

Tally evaluate(Evaluator& evaluator, std::string_view text, size_t piece = 1 << 20) {
  for (size_t at = 0; at < text.size(); at += piece) evaluator.text(text.substr(at, piece));
  evaluator.end_document();
  return evaluator.total();
}

// Babble, with a few sentences that keep coming back.
std::string story(uint64_t seed, int lines) {
  std::string text;
  for (int i = 0; i < lines; ++i)
    text +=
        babble(seed + i, 40) + (i % 3 == 0 ? "\nSir Timothy slept.\n" : "\nSir Thomas spoke.\n");
  return text;
}

}  // namespace

TEST_CASE("the next byte's probabilities sum to 1", "[prediction]") {
  const std::string order = GENERATE("1", "4", "8", "16");
  const std::string learned =
      GENERATE(std::string(), std::string(5000, 'a'), story(1, 500) + noise(3000));
  const Trained model(learned, {{"order", order}});
  const std::string probe = learned.substr(0, 300) + story(900, 5) + noise(100);
  std::mt19937_64 random(1);
  for (int i = 0; i < 60; ++i) {
    const std::string before = probe.substr(random() % probe.size(), random() % 150);
    const TextScorer start(model.records(), before);
    double sum = 0, least = 1;
    for (int byte = 0; byte < 256; ++byte) {
      const double probability =
          std::exp2(-TextScorer(start).read(std::string(1, static_cast<char>(byte))));
      sum += probability;
      least = std::min(least, probability);
    }
    CAPTURE(order, before);
    CHECK(sum == Approx(1).margin(1e-4));
    CHECK(least > 0);
  }
}

TEST_CASE("scoring in batches gives what a search gives a byte at a time", "[prediction]") {
  Trained model(story(1, 300), {{"order", GENERATE("1", "4", "8", "16")}});
  const std::string text = story(900, 20) + noise(50), before = GENERATE("", "a\nSi");
  std::vector<float> bits(text.size());
  const ByteModel bytes(model.records());
  if (GENERATE(false, true) && model.settings().order > ShortContextCache::kLength)
    model.records().cache = std::make_shared<ShortContextCache>();
  TextScorer(model.records(), before).read(text, bits);
  History history = History::of_line(before);
  for (size_t at = 0; at < text.size(); history = history.after(text[at++])) {
    const Context context = bytes.look_up(history);
    float probability = bytes.probability(context, text[at]);
    if (ByteModel::may_end_line(text[at])) {
      const float other = bytes.probability(context, ByteModel::other_ending(text[at]));
      probability = bytes.with_line_ends(history.column, text[at], probability, other);
    }
    if (bits[at] != Approx(-std::log2(probability)).margin(1e-4)) FAIL("differs at " << at);
  }
  CHECK(std::ranges::max(bits) > 8);
}

TEST_CASE("fill gives as many candidates as are asked for, where there are so many",
          "[prediction]") {
  const Trained model(story(1, 1500));
  CHECK(GapFiller(model).fill("ba ", " ke", 100).size() == 100);
}

TEST_CASE("fill, given only the two sides of each gap, gives the evaluation's answers",
          "[prediction]") {
  const SettingValues settings = GENERATE(SettingValues{}, SettingValues{{"preset", "paper"}},
                                          SettingValues{{"compose", "phrases"}});
  const Trained model(story(1, 1500), settings);
  const std::string text = story(5000, 50) + "Ω\xff";
  GapFiller filler(model);
  Evaluator evaluator(model, {});
  size_t at = 0, differing = 0, matched = 0;
  evaluator.on_episode = [&](const Gap&, std::string_view target, auto expected) {
    const std::string left = text.substr(0, at), right = text.substr(at += target.size());
    const std::span<const Candidate> answer = filler.fill(left, right, 5);
    differing += !std::ranges::equal(answer, expected, [](const auto& a, const auto& b) {
      return a.text == b.text && a.score == b.score;
    });
    if (!answer.empty() && answer[0].text == target) matched += model.length_of(target);
  };
  const Tally tally = evaluate(evaluator, text, 100);
  CHECK(at == text.size());
  CHECK(differing == 0);
  CHECK(tally.matched == matched);
  CHECK(tally.coverage() > 0.15);
}

TEST_CASE("an evaluation depends neither on threads nor on how the text arrives", "[prediction]") {
  const Trained model(story(1, 1000));
  const std::string text = story(5000, 150);
  Evaluator alone(model, {.keys_every = 50}), together(model, {.keys_every = 50, .threads = 3});
  const Tally expected = evaluate(alone, text, 77), tally = evaluate(together, text);
  CHECK(tally.episodes == expected.episodes);
  CHECK(tally.matched == expected.matched);
  CHECK(tally.matched_in_top == expected.matched_in_top);
  CHECK(tally.keys_saved == expected.keys_saved);

  const double bits = TextScorer(model.records(), "").read(text);
  CHECK(tally.bits == Approx(bits));
  CHECK(expected.bits == Approx(bits));
}

TEST_CASE("adapting scores each byte before it learns it", "[prediction]") {
  const auto bits_per_byte = [](const std::string& text) {
    Trained model(story(1, 100), {{"bytes", "true"}});
    Evaluator evaluator(model, {.keys_every = 1000});
    evaluator.adapt(model);
    return evaluate(evaluator, text).bits_per_byte();
  };
  const std::string unforeseeable = noise(3000);
  CHECK(bits_per_byte(unforeseeable) > 8);
  CHECK(bits_per_byte(unforeseeable + unforeseeable + unforeseeable) < 5);
}

TEST_CASE("a miss names what was predicted, even a word that is no category", "[prediction]") {
  const Trained model(story(1, 1500));
  REQUIRE_FALSE(model.knows("Timothy"));
  GapFiller filler(model);
  TargetResults targets;
  targets.add(model, {"Sir ", " slept.", {}, {}}, "T", filler.fill("Sir ", " slept.", 1));
  CHECK(targets.worst(1).at(0).miss.predicted == "Timothy");
}

TEST_CASE("gaps are filled from either side or both", "[prediction]") {
  const Trained model(story(1, 1500));
  GapFiller filler(model);
  CHECK(filler.fill("Sir ", " slept.", 1)[0].text == "Timothy");
  CHECK(filler.fill("Sir ", " spoke.", 1)[0].text == "Thomas");
  CHECK(std::string_view("mas spoke.").starts_with(filler.fill("Sir Tho", "", 1)[0].text));
  CHECK(std::string_view("\nSir Tim").ends_with(filler.fill("", "othy slept.", 1)[0].text));
}

TEST_CASE("completions are distinct whole words, with their probabilities", "[prediction]") {
  const Trained model(story(1, 1500));
  Completer completer(model);
  const std::vector<Completion> names = completer.complete("Sir T", {.top = 2});
  REQUIRE(names.size() == 2);
  CHECK(names[0].text == "homas");
  CHECK(names[0].word == "Thomas");
  CHECK(names[0].probability == Approx(2 / 3.).margin(0.05));
  CHECK(names[1].probability == Approx(1 / 3.).margin(0.05));
  CHECK(completer.complete("Sir Ti", {.words = 2})[0].text == "mothy slept");
  CHECK(completer.complete("Zanzibar is far. Sir Thomas spoke of Za", {})[0].word == "Zanzibar");

  const std::string text = babble(7, 200);
  for (size_t typed = 0; typed < text.size(); typed += first_character(text.substr(typed)).size) {
    const std::vector<Completion>& offers = completer.complete(text.substr(0, typed), {.top = 8});
    std::set<std::string> words;
    double sum = 0;
    for (const Completion& offer : offers) {
      words.insert(offer.word);
      sum += offer.probability;
    }
    CAPTURE(typed);
    CHECK(words.size() == offers.size());
    CHECK(std::ranges::is_sorted(offers, std::greater{}, &Completion::probability));
    CHECK((sum > 0 && sum < 1.0001));
  }
}

TEST_CASE("new wording is odd, and a new number is not", "[prediction]") {
  std::string log;
  for (int i = 0; i < 1000; ++i) log += "job " + std::to_string(i * 7919) + " finished cleanly\n";
  const Trained model(log);
  const LineScore usual = score_line(model, "job 5550123 finished cleanly");
  const LineScore odd = score_line(model, "job 7919 finished with parity errors");
  CHECK(usual.spans.empty());
  CHECK(odd.novelty > 10 * usual.novelty);
  REQUIRE(odd.spans.size() == 1);
  CHECK(odd.spans[0].begin == 18);
  CHECK(odd.spans[0].end == 36);
}

}  // namespace catena::test
