#include "store/catalogue/catalogue.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <format>
#include <thread>

#include "store/checkpoints/store.h"
#include "store/error.h"
#include "store/files/directory.h"
#include "tests/support/faults.h"

namespace catena::test {
namespace {

using Catch::Contains;
using Values = std::map<std::string, std::string, std::less<>>;

// One update that puts and removes values of many sizes, alike in the model and in `values`.
void churn(const std::filesystem::path& model, Values& values, uint64_t seed, uint64_t keys) {
  Values changed;
  Catalogue(model).update([&](Transaction& change) {
    changed = values;
    std::mt19937_64 random(seed);
    const uint64_t removals = random() % 10;
    for (uint64_t edits = 1 + random() % keys; edits > 0; --edits) {
      const uint64_t number = random() % keys;
      const std::string key = std::format("{:k>{}}", number, 1 + number * number % 300);
      if (random() % 10 < removals) {
        change.remove(key);
        changed.erase(key);
      } else {
        changed[key] = std::string(random() % (1 << random() % 15), 'a' + random() % 26);
        change.put(key, changed[key]);
      }
    }
  });
  values = std::move(changed);
}

// Those of the keys of `values` that can be read, with what they hold.
Values readable_values(const std::filesystem::path& model, const Values& values) {
  Values found;
  const Catalogue catalogue(model);
  for (const auto& [key, value] : values) {
    try {
      found[key] = catalogue.get(key).value();
    } catch (const Error&) {
      continue;
    }
  }
  return found;
}

// What this process has read from files so far.
uint64_t bytes_read() { return std::stoull(read_file("/proc/self/io").substr(sizeof "rchar:")); }

}  // namespace

TEST_CASE("a commit reads no more of a large catalogue than of a small one", "[store]") {
  const auto cost_with = [](int entries) {
    Scratch scratch;
    Store store = Store::open(scratch / "m");
    for (int entry = 0; entry < entries; ++entry) store.append("log", std::string(200, 'e'));
    store.checkpoint("s");
    store.append("log", "more");
    const uint64_t before = bytes_read();
    store.checkpoint("s");
    return bytes_read() - before;
  };
  CHECK(cost_with(50'000) < 2 * cost_with(500));
}

TEST_CASE("a forked child does not keep the writer's lock", "[store]") {
  Scratch scratch;
  std::optional<Store> store = Store::open(scratch / "m");
  store->checkpoint("s");
  const int child = fork();
  REQUIRE(child >= 0);
  if (child == 0) _exit(pause());
  store.reset();
  CHECK_NOTHROW(Store::open(scratch / "m"));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

TEST_CASE("a write that is cut short is reported with its cause", "[store]") {
  Scratch scratch;
  ensure_model(scratch / "m");
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit lower{file_size(scratch / "m/catalogue/data.mdb") + 5'000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &lower);
  std::string message;
  try {
    Catalogue(scratch / "m").update([](Transaction& to) { to.put("k", std::string(50'000, 'v')); });
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, Contains("File too large"));
  CHECK_NOTHROW(Catalogue(scratch / "m").check_pages());
}

TEST_CASE("the catalogue commits all of an update or none", "[store]") {
  Scratch scratch;
  CHECK_THROWS_AS(Catalogue(scratch / "m"), Error);
  ensure_model(scratch / "m");
  Store store = Store::open(scratch / "m");
  CHECK(store.is_new());
  Catalogue catalogue(scratch / "m");

  std::mt19937_64 random(1);
  std::string noise(20 << 20, '\0');  // more than the map has room for
  for (size_t at = 0; at < noise.size(); at += 8)
    *reinterpret_cast<uint64_t*>(&noise[at]) = random();
  const std::string regular(20 << 20, 'r');
  catalogue.update([&](Transaction& transaction) {
    transaction.put("task/noise", noise);
    transaction.put("task/regular", regular);
    transaction.put("empty", "");
  });
  CHECK(disk_use(scratch / "m") < 21 << 20);
  CHECK_THROWS(catalogue.update([](Transaction& transaction) {
    transaction.remove("empty");
    transaction.put(std::string(501, 'k'), "v");
  }));
  store.checkpoint("s");
  CHECK(catalogue.list("task/") == std::vector<std::string>{"task/noise", "task/regular"});
  CHECK((catalogue.get("task/noise") == noise && catalogue.get("task/regular") == regular));
  CHECK(catalogue.get("empty") == "");
  CHECK_FALSE(catalogue.get("absent"));

  catalogue.update([](Transaction& transaction) { transaction.remove("task/noise"); });
  store.checkpoint_afresh("s");
  CHECK(disk_use(scratch / "m") < 1 << 20);
  catalogue.update([](Transaction& transaction) { transaction.put("late", "v"); });
  CHECK(Catalogue(scratch / "m").list("") ==
        std::vector<std::string>{"empty", "late", "task/regular"});
}

TEST_CASE("a reader stalled inside the catalogue keeps its view, and does not let it grow",
          "[store][soak]") {
  Scratch scratch;
  Store store = Store::open(scratch / "m");
  const auto commit = [&](uint64_t number) {
    store.put("key", std::format("{:9000}", number));
    store.checkpoint("s");
  };
  const uint64_t before = GENERATE(1, 2, 7), after = quick_or_full(100, 1000);
  for (uint64_t number = 1; number <= before; ++number) commit(number);
  const Catalogue catalogue(scratch / "m");
  catalogue.read([&](const Transaction& stalled) {
    for (uint64_t number = before + 1; number <= after; ++number) {
      commit(number);
      REQUIRE(std::stoull(*stalled.get("key")) == before);
    }
  });
  CHECK(disk_use(scratch / "m") < 200'000);
  CHECK(std::stoull(*Catalogue(scratch / "m").get("key")) == after);
  CHECK(std::stoull(*catalogue.get("key")) <= before + 2);  // in the file that was left to it
}

TEST_CASE("writers of the catalogue take turns, also as it is replaced", "[store]") {
  Scratch scratch;
  Store store = Store::open(scratch / "m");
  store.put("count", "0");
  store.checkpoint("s");
  const auto count = [&] {
    Catalogue catalogue(scratch / "m");
    for (int turn = 0; turn < 50; ++turn) {
      catalogue.update([](Transaction& change) {
        change.put("count", std::to_string(std::stoi(*change.get("count")) + 1));
      });
    }
  };
  {
    const std::jthread first(count), second(count);
    for (int round = 0; round < 5; ++round) {
      Catalogue(scratch / "m").read([&](const Transaction&) {
        for (int turn = 0; turn < 3; ++turn) store.checkpoint("s");
      });
      store.checkpoint_afresh("s");
    }
  }
  CHECK(Catalogue(scratch / "m").get("count") == "100");
}

TEST_CASE("the catalogue agrees with a map, and its pages always pass", "[store][soak]") {
  Scratch scratch;
  ensure_model(scratch / "m");
  const uint64_t keys = GENERATE(3, 40, 1500);
  Values values;
  for (uint64_t seed = 0; seed < quick_or_full(40, 2'000); ++seed) {
    CAPTURE(keys, seed);
    churn(scratch / "m", values, seed, keys);
    REQUIRE_NOTHROW(Catalogue(scratch / "m").check_pages());
    REQUIRE((Snapshot(scratch / "m").values() == values));
  }
}

TEST_CASE("a wrong bit in LMDB's pages is found, or harms no later commit", "[store][soak]") {
  Scratch scratch;
  const std::filesystem::path model = scratch / "m";
  ensure_model(model);
  Values values;
  for (uint64_t seed = 0; seed < 8; ++seed) churn(model, values, seed, 40);
  const std::string whole = read_file(model / "catalogue/data.mdb");
  const std::string record = read_file(model / "catalogue/seal");
  const uint64_t page_size = sysconf(_SC_PAGESIZE);

  uint64_t refused = 0;
  const uint64_t rounds = quick_or_full(500, 50'000);
  for (uint64_t seed = 0; seed < rounds; ++seed) {
    // A page has its header at its start, and fills with nodes from its end.
    std::mt19937_64 random(seed);
    const uint64_t page = 2 + random() % (whole.size() / page_size - 2);
    const uint64_t at = seed % 2 == 0 ? random() % 24 : page_size - 1 - random() % (4 << seed % 10);
    CAPTURE(seed, page, at);
    std::string damaged = whole;
    damaged[page * page_size + at] ^= 1 << random() % 8;
    scratch.write("m/catalogue/data.mdb", damaged);
    scratch.write("m/catalogue/seal", seed % 4 < 2 ? record : "");

    Values later;
    try {
      Catalogue(model).check_pages();
      later = Snapshot(model).values();
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), Contains("data.mdb: "));
      ++refused;
      // A commit checks only the pages that it uses. It is refused, or loses nothing more.
      Values before = readable_values(model, values);
      try {
        for (uint64_t commit = 0; commit < 3; ++commit) {
          const std::string key = std::to_string(random() % 40), value(random() % 9000, 'v');
          Catalogue(model).update([&](Transaction& change) { change.put(key, value); });
          before[key] = value;
        }
      } catch (const Error& refusal) {
        REQUIRE_THAT(refusal.what(), Contains("data.mdb: "));
      }
      REQUIRE((readable_values(model, before) == before));
      continue;
    }
    REQUIRE((later == values));
    for (uint64_t commit = 0; commit < 3; ++commit) churn(model, later, seed + commit, 40);
    REQUIRE_NOTHROW(Catalogue(model).check_pages());
    REQUIRE((Snapshot(model).values() == later));
  }
  CHECK(refused > rounds / 10);
}

}  // namespace catena::test
