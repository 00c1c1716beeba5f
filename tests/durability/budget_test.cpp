#include <format>

#include "engine/model/budget.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "engine/contexts/occurrences.h"
#include "engine/learning/learner.h"
#include "engine/model/budget.h"
#include "engine/training/memory_watch.h"
#include "engine/upkeep/verify.h"
#include "tests/support/models.h"
#include "tests/support/trained.h"

namespace catena::test {
namespace {

using Catch::Contains;

}  // namespace

TEST_CASE("a model at its budget stays sound and within it, and keeps learning", "[budget]") {
  const std::string preset = GENERATE("default", "paper");
  const std::string compose = preset == "paper" ? "improve:-3" : "bound:12";
  CAPTURE(preset, compose);
  MutableModel model(
      Store::in_memory(),
      {{"preset", preset}, {"memory", "32M"}, {"compose", compose}, {"bytes", "true"}});
  struct Watcher : Learner::Observer {
    explicit Watcher(MutableModel& model) : model(model) {}
    void on_shrink() override { ++shrinks; }
    void on_interval(uint64_t) override {
      REQUIRE(counted_bytes(model.records()) <= counted_limit(32 << 20));
      REQUIRE(model.store().bytes() <= 8 << 20);
    }
    MutableModel& model;
    int shrinks = 0;
  } watcher(model);
  Learner learner(model, 1, &watcher);
  learner.read(std::string(1000, '#') + noise(25'000) + noise(250'000) + babble(1, 400'000));
  CHECK(watcher.shrinks > 1);
  if (preset == "default")
    CHECK(stored_count_of(model.records().counts, "#########") < 900);  // faded
  check_model(model);

  std::string fresh;
  while (fresh.size() < 400'000) fresh += "The Quick Brown Fox Jumps Over The Lazy Dog. ";
  learner.read(fresh);
  learner.end_document();
  check_model(model);
  const Performance recent = online_performance(model.records());
  CHECK(recent.matching > 0.8 * recent.mean_length);
}

TEST_CASE("no counter overflows on a terabyte", "[budget]") {
  MutableModel model(Store::in_memory(), {{"memory", "32M"}, {"bytes", "true"}});
  Learner learner(model);
  const std::string same(2'000, 'a');
  learner.read(same);
  learner.end_document();

  constexpr uint64_t kTera = 1'000'000'000'000;
  Records& records = model.records();
  records.clock->episodes = records.clock->characters = kTera;
  records.vocabulary[records.vocabulary.find("a")].frequency = kTera / 2;
  learner.read(same + "ba");
  learner.end_document();

  learner.read(noise(100'000));
  learner.end_document();
  check_model(model);
  CHECK(counted_bytes(records) < 2 * counted_limit(32 << 20));
  CHECK(records.vocabulary[records.vocabulary.find("a")].frequency > kTera / 2);
  CHECK(records.clock->characters == kTera + 102'002);
}

TEST_CASE("recycling for the budget depends on nothing but the input", "[budget]") {
  Scratch scratch;
  scratch.write("a", babble(1, 100'000) + noise(50'000));
  scratch.write("b", noise(100'000).substr(50'000) + babble(2, 50'000));
  const std::string options = std::format("--memory 32M --compose bound:9 --bytes --preset {}",
                                          GENERATE("default", "paper"));
  const Outcome whole = scratch.must("cattrain whole a b --json " + options);
  CHECK(whole.json()["budget_recyclings"] > 1);
  CHECK_THAT(whole.err, Contains("near --memory 32M"));

  scratch.must("cattrain m a --checkpoint-every 0.01 " + options);
  scratch.must("catexport m | catstore import imported - && catstore compact m");
  scratch.must("cattrain m b && cattrain imported b");
  CHECK(learned_digest(scratch, "m") == learned_digest(scratch, "whole"));
  CHECK(learned_digest(scratch, "imported") == learned_digest(scratch, "whole"));
}

TEST_CASE("the budget is stored, and the model shrinks only when it is lowered", "[budget]") {
  Scratch scratch;
  scratch.write("a", noise(300'000));
  scratch.write("b", babble(1, 20'000));
  scratch.must("cattrain m a --memory 1.5g --compose bound:5 --bytes");
  CHECK(scratch.must("cat b | cattrain m --json").json()["budget_recyclings"] == 0);
  CHECK(scratch.must("catinspect m --json").json()["settings"]["memory"] == "1536M");
  CHECK(counted_bytes(Model(scratch / "m").records()) > counted_limit(32 << 20));
  scratch.must("cat b | cattrain m --memory 32M");
  CHECK(Snapshot(scratch / "m").bytes() < 8 << 20);
  for (const char* size : {"256", "1K", "4X", "G", "nan", "-1G"})
    CHECK(scratch.run(std::format("cattrain m b --memory={}", size)).status == 2);
}

#ifndef __SANITIZE_ADDRESS__  // which needs terabytes of address space
TEST_CASE("training stops at a checkpoint when the machine has too little memory", "[budget]") {
  Scratch scratch;
  const auto [preset, bytes, kilobytes] =
      GENERATE(std::tuple("paper", 1'000'000, 150'000), std::tuple("default", 400'000, 200'000));
  scratch.write("a", noise(bytes));
  const std::string train = std::format("a --bytes --compose bound:5 --preset {}", preset);
  const Outcome outcome = scratch.run(std::format("ulimit -v {}; cattrain m {}", kilobytes, train));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("too little memory") && Contains("goes on from there"));
  scratch.must(std::format("catstore verify m && cattrain m {0} && cattrain whole {0}", train));
  CHECK(scratch.must("catinspect m --json").out == scratch.must("catinspect whole --json").out);
}
#endif

TEST_CASE("spare memory is the least that the kernel and the control groups allow", "[budget]") {
  Scratch scratch;
  scratch.write("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    5000 kB\n");
  CHECK(spare_memory(scratch / "") == 5000 * 1024);
  scratch.write("proc/self/cgroup", "0::/outer/inner\n");
  scratch.write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  scratch.write("sys/fs/cgroup/outer/memory.max", "700000\n");
  scratch.write("sys/fs/cgroup/outer/memory.stat", "file 400000\nanon 200000\nanon_thp 1\n");
  CHECK(spare_memory(scratch / "") == 500'000);

  scratch.write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job\n0::/\n");
  scratch.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "900000\n");
  scratch.write("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 600000\n");
  CHECK(spare_memory(scratch / "") == 300'000);
}

}  // namespace catena::test
