#include "store/checkpoints/store.h"

#include <sys/mman.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <cstring>
#include <deque>
#include <format>
#include <thread>

#include "store/catalogue/catalogue.h"
#include "store/error.h"
#include "store/files/directory.h"
#include "tests/support/faults.h"
#include "tests/support/store_workload.h"

namespace catena::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

void fill(Region& region, uint64_t size, char byte) {
  region.resize(size);
  std::memset(region.range(0, size), byte, size);
}

}  // namespace

TEST_CASE("a store agrees with plain strings through edits, checkpoints and reopening", "[store]") {
  const uint64_t seed = GENERATE(1, 2, 3);
  Scratch scratch;
  Workload workload(seed, seed == 1 ? 6 << 20 : 600 << 10);
  std::optional<Store> store = Store::open(scratch / "m");
  std::deque<std::pair<Snapshot, uint64_t>> readers;
  for (int step = 0; step < 60; ++step) {
    CAPTURE(seed, step);
    workload.step(&*store);
    step % 17 == 16 ? store->checkpoint_afresh(workload.state())
                    : store->checkpoint(workload.state());
    readers.emplace_back(Snapshot(scratch / "m"), workload.digest());
    // The oldest reader first looks at its checkpoint when several more have passed.
    if (readers.size() > 5) {
      REQUIRE(digest_of(readers.front().first) == readers.front().second);
      readers.pop_front();
    }
    if (step % 7 == 3) {
      fill(store->region("a"), 5000, 'x');  // never checkpointed
      store.reset();
      store = Store::open(scratch / "m");
      REQUIRE(store->state() == workload.state());
    }
  }
  for (const auto& [snapshot, digest] : readers) REQUIRE(digest_of(snapshot) == digest);
}

TEST_CASE("a region refuses offsets past its end", "[store]") {
  Region region;
  region.resize(100);
  CHECK(region.at(99)[0] == std::byte{0});
  CHECK_THROWS_AS(region.at(101), Error);
  CHECK_THROWS_AS(region.at(uint64_t{1} << 50), Error);
  CHECK_THROWS_AS(region.range(0, 5000), Error);
}

TEST_CASE("a region grows past 64 GB of address", "[store]") {
  Region region;
  region.resize(10);
  *region.at(5) = std::byte{7};
  region.resize(uint64_t{70} << 30);
  *region.at(region.size() - 1) = std::byte{9};
  CHECK(*region.at(5) == std::byte{7});
  CHECK(*region.at(region.size() - 1) == std::byte{9});
}

TEST_CASE("a region that shrinks gives its memory back", "[store]") {
  Region region;
  constexpr uint64_t kSize = 16 << 20;
  fill(region, kSize, 'a');
  const std::byte* const start = region.at(0);
  for (uint64_t size = kSize; size > 1 << 20; size -= 700'001) region.resize(size);
  std::vector<uint8_t> resident((kSize - (4 << 20)) / sysconf(_SC_PAGESIZE));
  REQUIRE(mincore(const_cast<std::byte*>(start) + (4 << 20), kSize - (4 << 20), resident.data()) ==
          0);
  CHECK(std::ranges::count(resident, 1) == 0);
}

TEST_CASE("a new model with no checkpoint leaves nothing behind", "[store]") {
  Scratch scratch;
  {
    Store store = Store::open(scratch / "m");
    CHECK(store.is_new());
    fill(store.region("a"), 100, 'a');
    CHECK_THROWS_WITH(Snapshot(scratch / "m"), Contains("no checkpoint"));
  }
  CHECK_FALSE(fs::exists(scratch / "m"));
  CHECK_THROWS_WITH(Snapshot(scratch / "m"), Contains("no such model"));
}

TEST_CASE("a directory that is no model is left alone", "[store]") {
  Scratch scratch;
  const std::string name = GENERATE("notes.txt", "a.1.arena", "catalogue/notes.txt");
  scratch.write("d/" + name, "mine");
  CHECK_THROWS_AS(Store::open(scratch / "d"), Error);
  CHECK_THROWS_AS(Snapshot(scratch / "d"), Error);
  CHECK_THROWS_WITH(Store::open(scratch / "d" / name), Contains("is a file"));
  CHECK(scratch.must("find d -type f").out == "d/" + name + "\n");
}

TEST_CASE("a second writer is refused with the holder's process id", "[store]") {
  Scratch scratch;
  const Store first = Store::open(scratch / "m");
  CHECK_THROWS_WITH(Store::open(scratch / "m"), Contains(std::format("process {};", getpid())));
  CHECK(fs::exists(scratch / "m"));
}

TEST_CASE("a model is for its owner only, and knows its readers", "[store]") {
  Scratch scratch;
  Store store = Store::open(scratch / "m");
  for (const char byte : {'a', 'b'}) {
    fill(store.region("a"), 100, byte);
    store.checkpoint("s");
  }
  CHECK(scratch.must("find m -perm /077").out.empty());
  CHECK(reader_processes(scratch / "m").empty());
  const Snapshot reader(scratch / "m");
  CHECK(reader_processes(scratch / "m") == std::vector<uint64_t>{uint64_t(getpid())});
}

TEST_CASE("a scratch store changes nothing", "[store]") {
  Scratch scratch;
  Workload workload(4);
  workload.run(scratch / "m", 3);
  Store changed = Store::scratch(scratch / "m");
  fill(changed.region("a"), 3 << 20, 'z');
  CHECK_THROWS_AS(changed.checkpoint("s"), Error);
  CHECK(digest_of(Snapshot(scratch / "m")) == workload.digest());
}

TEST_CASE("a writer whose model was replaced does not write into the new one", "[store]") {
  Scratch scratch;
  Workload first(5);
  Workload second(6);
  first.run(scratch / "m", 2);
  second.run(scratch / "other", 2);
  Store store = Store::open(scratch / "m");
  const Snapshot reader(scratch / "m");
  scratch.must("rm -r m && mv other m");
  CHECK_THROWS_WITH(store.checkpoint("s"), Contains("moved or removed"));
  CHECK(digest_of(reader) == first.digest());
  CHECK(digest_of(Snapshot(scratch / "m")) == second.digest());
}

TEST_CASE("a small change writes little, and a stalled reader does not let files grow",
          "[store][soak]") {
  Scratch scratch;
  constexpr uint64_t kSize = 2 << 20;
  Store store = Store::open(scratch / "m");
  fill(store.region("a"), kSize, 'a');
  store.checkpoint("s");
  const Snapshot stalled(scratch / "m");
  const uint64_t at_first = disk_use(scratch / "m");
  uint64_t most = 0;
  const uint64_t steps = quick_or_full(200, 1000);
  const uint64_t edits = 10'000 / steps;
  for (uint64_t step = 0; step < steps; ++step) {
    for (uint64_t edit = 0; edit < edits; ++edit) {
      *store.region("a").at((step * edits + edit) * 7919 % kSize) = std::byte{'b'};
    }
    store.checkpoint("s");
    if (step == 0) CHECK(disk_use(scratch / "m") - at_first < kSize / 100);
    most = std::max(most, disk_use(scratch / "m"));
  }
  CHECK(most < kSize * 3 / 2);
  const std::string_view seen(reinterpret_cast<const char*>(stalled.region("a").range(0, kSize)),
                              kSize);
  CHECK(seen.find_first_not_of('a') == std::string_view::npos);
}

TEST_CASE("a copy holds the checkpoint and the catalogue, and overwrites nothing", "[store]") {
  Scratch scratch;
  Workload workload(8);
  workload.run(scratch / "m", 12);
  Catalogue(scratch / "m").update([](Transaction& transaction) { transaction.put("key", "v"); });
  const Store writer = Store::open(scratch / "m");
  copy_model(scratch / "m", scratch / "copy");
  CHECK(digest_of(Snapshot(scratch / "copy")) == workload.digest());
  CHECK(Catalogue(scratch / "copy").get("key") == "v");
  CHECK_THROWS_WITH(copy_model(scratch / "copy", scratch / "m"), Contains("exists already"));
}

TEST_CASE("threads share one snapshot", "[store]") {
  Scratch scratch;
  Workload workload(7);
  workload.run(scratch / "m", 12);
  const Snapshot snapshot(scratch / "m");
  std::vector<uint64_t> digests(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(digests.size());
    for (uint64_t& digest : digests) threads.emplace_back([&] { digest = digest_of(snapshot); });
  }
  CHECK(digests == std::vector(4, workload.digest()));
}

}  // namespace catena::test
