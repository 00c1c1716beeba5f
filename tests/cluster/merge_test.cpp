#include <catch2/catch.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/contexts/occurrences.h"
#include "engine/learning/update_rule.h"
#include "engine/model/budget.h"
#include "engine/upkeep/merge/merge.h"
#include "tests/support/models.h"
#include "tests/support/plain_counts.h"

namespace catena::test {
namespace {

using Catch::Contains;

// Of the edge from one category to the one after it.
double weight(const Model& model, std::string_view from, std::string_view to) {
  const EdgeGroup* groups = model.graph().groups(model.vocabulary().find(from));
  const Edges edges = model.graph().edges(groups[model.settings().group_at(-1)]);
  for (uint32_t i = 0; i < edges.size; ++i)
    if (model.vocabulary().text(edges.targets[i]) == to) return 1.0 * edges.weights[i] / kWeightOne;
  return 0;
}

// Models a, b and c of the files a.txt, b.txt and c.txt, over the vocabulary v.
void train_shards(const Scratch& scratch, size_t bytes, const std::string& options = "") {
  uint64_t seed = 0;
  for (const char* name : {"v.txt", "a.txt", "b.txt", "c.txt"})
    scratch.write(name, babble(++seed, bytes));
  scratch.must("set -e; cattrain v v.txt " + options +
               "; for m in a b c; do cattrain $m --vocabulary-from v $m.txt; done");
}

}  // namespace

TEST_CASE("a shard starts with a model's categories and settings, and nothing else", "[merge]") {
  Scratch scratch;
  scratch.write("text", babble(1, 5000));
  scratch.must("cattrain v text --order 4 && cattrain shard --vocabulary-from v --seed 7");
  const Model source(scratch / "v"), shard(scratch / "shard");
  CHECK(shard.vocabulary().size() == source.vocabulary().size());
  source.vocabulary().for_each([&](CategoryId id) {
    const CategoryId twin = shard.vocabulary().find(source.vocabulary().text(id));
    REQUIRE((twin != kNoCategory && shard.vocabulary()[twin].frequency == 0));
  });
  CHECK(shard.graph().size() + shard.records().counts.size() == 0);
  CHECK((shard.settings().order == 4 && shard.settings().seed == 7));

  scratch.must("cattrain shard --vocabulary-from v text && catstore verify shard");
  scratch.must("echo other | cattrain other");
  CHECK_THAT(scratch.run("cattrain other --vocabulary-from v text").err,
             Contains("did not start from that vocabulary"));
  CHECK_THAT(scratch.run("cattrain new --vocabulary-from v --bytes text").err, Contains("--bytes"));
}

TEST_CASE("merged counts are those of one model that read every shard", "[merge]") {
  Scratch scratch;
  train_shards(scratch, 6000);
  scratch.must("cattrain whole a.txt b.txt c.txt");
  scratch.must(GENERATE("catstore merge m a b c", "catstore merge bc c b; catstore merge m a bc"));
  scratch.must("catstore verify m");

  CHECK((all_counts(Model(scratch / "m").records().counts) ==
         all_counts(Model(scratch / "whole").records().counts)));
}

TEST_CASE("young edge groups add up, and old ones are averaged by their use", "[merge]") {
  Scratch scratch;
  scratch.must(R"(set -e
    repeat() { for i in $(seq $2); do printf $1; done; }
    { repeat ab 3000; repeat xy 2; } | cattrain one --compose none --margin 1000
    { repeat ac 1000; repeat xy 3; } | cattrain two --compose none --margin 1000
    catstore merge m one two)");
  const Model merged(scratch / "m");
  CHECK(weight(merged, "a", "b") == Approx(0.75).margin(0.01));
  CHECK(weight(merged, "a", "c") == Approx(0.25).margin(0.01));
  CHECK(weight(merged, "x", "y") == Approx(1 - std::pow(0.99, 5)).epsilon(0.02));
  CHECK(merged.vocabulary()[merged.vocabulary().find("a")].frequency == 4000);
  CHECK(merged.records().clock->episodes == 8010);
}

TEST_CASE("a merged model beats its parts, knows their inputs and goes on learning", "[merge]") {
  Scratch scratch;
  train_shards(scratch, 30'000, GENERATE("", "--preset paper", "--compose mu:5 --bytes"));
  scratch.write("held-out", babble(9, 15'000));
  const uint64_t part = learned_digest(scratch, "a");
  scratch.must("catstore merge m a b c && catstore verify m");
  CHECK(learned_digest(scratch, "a") == part);
  const auto matching = [&](const std::string& model) -> double {
    return scratch.must("cateval --json " + model + " held-out").json()["matching"];
  };
  CHECK(matching("m") > matching("a"));

  CHECK(scratch.must("cattrain m b.txt v.txt --json").json()["skipped_bytes"] ==
        file_size(scratch / "b.txt"));
  scratch.must(R"(set -e
    cattrain more --vocabulary-from m held-out
    catstore merge next m more
    catstore verify next)");
}

TEST_CASE("merging refuses what is unsound, says why, and leaves nothing", "[merge]") {
  const auto [making, reason] = GENERATE(table<std::string, std::string>({
      {"cattrain x b.txt", "x: shares no vocabulary with a"},
      {"cattrain x --vocabulary-from v b.txt --left 2", "x: has --left=2, but a has --left=1"},
      {"cattrain x --vocabulary-from v b.txt --rate 0.1", "x: has --rate=0.1"},
      {"cattrain x --vocabulary-from v a.txt", "would count twice"},
      {"cp -r a x", "would count twice"},
      {"mkdir x", "x"},
  }));
  Scratch scratch;
  train_shards(scratch, 2000);
  scratch.must(making);
  const Outcome outcome = scratch.run("catstore merge m a x");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains(reason));
  CHECK(!exists(scratch / "m"));
}

TEST_CASE("merging replaces no model, and takes no shard that is half done", "[merge]") {
  Scratch scratch;
  train_shards(scratch, 2000);
  CHECK_THAT(scratch.run("catstore merge c a b").err, Contains("exists"));
  scratch.must("catstore merge twice a a --allow-repeats && catstore verify twice");
  {
    MutableModel model(Store::open(scratch / "b"));
    model.bookmark().fingerprints.push_back({.length = 1});
    model.checkpoint();
  }
  CHECK_THAT(scratch.run("catstore merge m a b").err, Contains("b: its training is unfinished"));
}

TEST_CASE("merging keeps every task, or says which two clash", "[merge]") {
  Scratch scratch;
  train_shards(scratch, 2000);
  scratch.write("up", "1 1:1\n1 1:2\n1 1:3\n-1 1:-1\n-1 1:-2\n-1 1:-3\n");
  scratch.write("down", "-1 1:1\n-1 1:2\n-1 1:3\n1 1:-1\n1 1:-2\n1 1:-3\n");
  scratch.must(R"(set -e
    cattask learn a first up; cattask learn b second down; cattask learn c first down
    catstore merge m a b)");
  CHECK(scratch.must("cattask predict m first up").out == "1\n1\n1\n-1\n-1\n-1\n");
  CHECK(scratch.must("cattask predict m second up").out == "-1\n-1\n-1\n1\n1\n1\n");
  CHECK_THAT(scratch.run("catstore merge clash a c").err,
             Contains("a and c have different tasks") && Contains("first"));
  CHECK(!exists(scratch / "clash"));
}

TEST_CASE("a merged model keeps to its budget, with the most frequent strings", "[merge]") {
  Scratch scratch;
  const std::string preset = GENERATE("default", "paper");
  const std::string random = noise(400'000);
  std::string often;
  while (often.size() < 1000) often += "and again ";
  scratch.write("a.txt", often + random.substr(0, 200'000) + babble(1, 20'000));
  scratch.write("b.txt", babble(2, 20'000) + often + random.substr(200'000));
  scratch.must("set -e; cattrain v --preset " + preset + R"(
    for m in a b; do cattrain $m --vocabulary-from v $m.txt; done
    catstore merge m a b --memory 32M; catstore verify m)");
  const Model a(scratch / "a"), b(scratch / "b"), merged(scratch / "m");
  const uint64_t limit = counted_limit(merged.settings().memory);
  REQUIRE(counted_bytes(a.records()) > limit);
  CHECK(merged.settings().memory == 32 << 20);
  CHECK(counted_bytes(merged.records()) <= limit);
  CHECK(merged.graph().size() > 1000);
  if (preset == "paper") return;
  const Counts& counts = merged.records().counts;
  CHECK(stored_count_of(counts, "and again") > stored_count_of(a.records().counts, "and again"));
  CHECK(scratch.must("catinspect m 'a ' --json").json()["count_is_exact"] == false);
  CHECK(scratch.must("catinspect a 'a ' --json").json()["count_is_exact"] == true);
}

}  // namespace catena::test
