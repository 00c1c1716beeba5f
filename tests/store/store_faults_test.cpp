// The store alone, under faults. tests/durability does the same to the tools.
#include <catch2/catch.hpp>

#include <format>

#include "store/catalogue/catalogue.h"
#include "store/catalogue/database.h"
#include "store/error.h"
#include "store/files/directory.h"
#include "store/files/format.h"
#include "tests/support/faults.h"
#include "tests/support/store_workload.h"

namespace catena::test {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

constexpr uint64_t kSeed = 11;

std::string drive(uint64_t last) {
  return std::format("'{}' disk/m {} {}", CATENA_STORE_DRIVER, kSeed, last);
}

// The digest of each checkpoint that the driver makes, by its number.
std::vector<uint64_t> digests_up_to(uint64_t last) {
  Workload workload(kSeed);
  std::vector<uint64_t> digests{0};
  while (digests.size() <= last) {
    workload.step(nullptr);
    digests.push_back(workload.digest());
  }
  return digests;
}

// The model is at checkpoint `confirmed` or the next, and takes another.
void check_recovery(const fs::path& model, const std::vector<uint64_t>& digests,
                    uint64_t confirmed) {
  uint64_t found = 0;
  if (is_model(model)) {
    const Snapshot snapshot(model);
    found = snapshot.checkpoint_number();
    REQUIRE(digest_of(snapshot) == digests.at(found));
  }
  REQUIRE((found == confirmed || found == confirmed + 1));

  Store store = Store::open(model);
  store.region("z").resize(10);
  store.checkpoint("later");
  REQUIRE(Snapshot(model).state() == "later");
  REQUIRE_NOTHROW(digest_of(Snapshot(model)));
  REQUIRE_NOTHROW(Catalogue(model).check_pages());
  REQUIRE_FALSE(fs::exists(staging_path(model)));
  REQUIRE(list_directory(model).size() <= 6);  // four arenas, a journal and the catalogue
  REQUIRE(list_directory(catalogue_path(model)).size() == 3);
}

}  // namespace

TEST_CASE("the store survives the failure of any call", "[store][soak]") {
  Scratch scratch;
  fs::create_directory(scratch / "disk");
  const uint64_t last = quick_or_full(6, 16);
  const std::vector<uint64_t> digests = digests_up_to(last);
  const uint64_t failures = fail_each_call(scratch, drive(last), [&](const Outcome& outcome) {
    INFO(outcome.err);
    REQUIRE(outcome.status <= 1);
    if (!is_model(scratch / "disk/m")) CHECK(fs::is_empty(scratch / "disk"));
    check_recovery(scratch / "disk/m", digests, outcome.out.size());
  });
  CHECK(failures > 50);
}

TEST_CASE("the store survives a power cut at any moment", "[store][soak]") {
  Scratch scratch;
  fs::create_directory(scratch / "disk");
  const uint64_t last = quick_or_full(8, 40);
  const std::vector<uint64_t> digests = digests_up_to(last);
  const uint64_t cuts = cut_power_everywhere(scratch, drive(last), [&](const PowerCut& cut) {
    check_recovery(scratch / "disk/m", digests, cut.outputs);
  });
  CHECK(cuts > 100);
}

TEST_CASE("readers see whole checkpoints while the writer races ahead", "[store][soak]") {
  Scratch scratch;
  const uint64_t last = quick_or_full(150, 5000);
  const std::vector<uint64_t> digests = digests_up_to(last);
  scratch.must("mkdir disk && " + drive(1));
  scratch.must(std::format("({}; touch done) >/dev/null &", drive(last)));
  uint64_t seen = 0;
  for (bool done = false; !done;) {
    done = fs::exists(scratch / "done");
    const Snapshot snapshot(scratch / "disk/m");
    REQUIRE(snapshot.checkpoint_number() >= seen);
    seen = snapshot.checkpoint_number();
    REQUIRE(digest_of(snapshot) == digests.at(seen));
    REQUIRE_NOTHROW(Catalogue(scratch / "disk/m").check_pages());
  }
  CHECK(seen == last);
}

TEST_CASE("damage to any file is an error, or changes nothing", "[store][soak]") {
  Scratch scratch;
  Workload workload(kSeed);
  workload.run(scratch / "whole", 3);
  copy_tree(scratch / "whole", scratch / "other");
  {
    // A copy that went its own way has files of the same names.
    Store other = Store::open(scratch / "other");
    for (int step = 0; step < 3; ++step) {
      for (uint64_t at = 0; at < other.region("a").size(); at += 5000) {
        *other.region("a").at(at) = std::byte(step);
      }
      other.checkpoint("other");
    }
  }
  workload.run(scratch / "whole", 1);
  REQUIRE(scratch.run("ls whole/*.journal").status == 0);

  uint64_t noticed = 0;
  const uint64_t rounds = quick_or_full(300, 10'000);
  for (uint64_t seed = 0; seed < rounds; ++seed) {
    std::mt19937_64 random(seed);
    copy_tree(scratch / "whole", scratch / "m");
    const std::string file = damage(scratch / "m", scratch / "other", random);
    CAPTURE(seed, file);
    try {
      const uint64_t digest = digest_of(Snapshot(scratch / "m"));
      REQUIRE(digest == workload.digest());
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), Contains((scratch / "m").string()));
      ++noticed;
    }
  }
  CHECK(noticed > rounds / 4);
}

TEST_CASE("a catalogue that falls back on an earlier commit is refused", "[store]") {
  Scratch scratch;
  Workload workload(kSeed);
  workload.run(scratch / "m", 1);
  scratch.must("cp m/catalogue/data.mdb old");
  Store::open(scratch / "m").checkpoint("newer");
  scratch.must("truncate -r m/catalogue/data.mdb old && cp old m/catalogue/data.mdb");
  CHECK_THROWS_WITH(Snapshot(scratch / "m"), Contains("latest commit is gone"));
}

TEST_CASE("a newer format is refused by name", "[store]") {
  Scratch scratch;
  Workload(kSeed).run(scratch / "m", 1);
  const std::string newer("\77\0\0\0", 4);
  SECTION("in an arena") {
    File(arena_path(scratch / "m", "a", 1), File::Mode::kUpdate)
        .write(offsetof(FileHeader, version), newer.data(), newer.size());
  }
  SECTION("in the catalogue") {
    Database::write(catalogue_path(scratch / "m"), [&](Database& database) {
      database.put(".format", {newer});
      return true;
    });
  }
  CHECK_THROWS_WITH(Snapshot(scratch / "m"), Contains("is in format 63") && Contains("newer"));
}

}  // namespace catena::test
