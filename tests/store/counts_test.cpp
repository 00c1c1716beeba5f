#include <catch2/catch.hpp>
#include <random>

#include "engine/contexts/occurrences.h"
#include "engine/contexts/pruning.h"
#include "engine/model/model.h"
#include "tests/support/models.h"
#include "tests/support/plain_counts.h"

namespace catena::test {
namespace {

struct Counted : MutableModel {
  explicit Counted(uint32_t order = 8)
      : MutableModel(Store::in_memory(), {{"order", std::to_string(order)}}) {}
  Counts& counts() { return records().counts; }
};

}  // namespace

TEST_CASE("a table of contexts finds what it holds while it grows and shrinks", "[counts]") {
  const uint32_t length = GENERATE(0, 1, 2, 3, 5, 8, 9, 16);
  CAPTURE(length);
  std::mt19937_64 random(length);
  Region region;
  ContextTable table(region, length);
  table.create();
  std::map<ContextBytes, uint32_t> held;
  const auto check = [&] {
    table.check();
    std::map<ContextBytes, uint32_t> walked;
    table.walk([&](ContextBytes context, uint32_t entry) { walked[context] = entry; },
               [](uint32_t) {}, UINT64_MAX);
    REQUIRE((walked == held));
    REQUIRE(std::ranges::all_of(held, [&](const auto& entry) {
      return table.find(table.key_of(entry.first)).entry == entry.second;
    }));
  };
  for (uint32_t step = 1; step <= 12'000; ++step) {
    const ContextBytes context =
        last_bytes(ContextBytes{random()} << 64 | random() >> random() % 64, length);
    const bool present = table.try_insert(table.key_of(context), step).entry != 0;
    if (present == held.try_emplace(context, step).second) FAIL("wrong at step " << step);
    if (step % 50 == 0) table.check();  // also in the midst of growing
  }
  check();

  const uint64_t before = region.size();
  table.edit([](ContextBytes, uint32_t entry) { return entry % 3 == 0 ? entry : 0; },
             [](uint32_t) {});
  table.pack([](uint32_t entry) { return entry + 1; });
  std::erase_if(held, [](auto& entry) { return entry.second % 3 != 0; });
  for (auto& [context, entry] : held) ++entry;
  check();
  CHECK((length == 0 || region.size() < before / 2));
}

TEST_CASE("the counts are those of the definitions, however the text is cut", "[counts]") {
  const uint32_t order = GENERATE(1, 2, 4, 8, 9, 16);
  CAPTURE(order);
  std::mt19937_64 random(order);
  Counted model(order);
  std::string every_byte;
  for (int byte = 0; byte < 512; ++byte)
    every_byte += std::string(16, '-') + static_cast<char>(byte);
  const std::vector<std::string> documents = {babble(1, 8000) + noise(1500) + std::string(700, 'a'),
                                              "ab", "\n\nx", every_byte};
  for (const std::string_view text : documents) {
    for (size_t done = 0, end = 0; done < text.size(); done = end) {
      end = std::min(done + 1 + random() % (1 << random() % 13), text.size());
      model.counts().count(text.substr(0, end), done);
    }
  }
  const AllCounts expected = plain_counts(model.counts(), documents);
  CHECK((all_counts(model.counts()) == expected));
  model.counts().check();
  model.counts().prune();
  CHECK((all_counts(model.counts()) == expected));
  model.counts().check();
}

TEST_CASE("a short text's count is exact, and so are those of the characters after it",
          "[counts]") {
  const std::string text = babble(1, 20'000) + "日本語 日本人 日本語";
  Counted model;
  model.counts().count(text, 0);
  std::mt19937_64 random(1);
  for (int i = 0; i < 100; ++i) {
    const std::string part = text.substr(i < 9 ? 0 : random() % text.size(), 1 + i % 9);
    CAPTURE(part);
    CHECK(occurrences_of(model.counts(), part, false).value_or(Occurrences{}).count ==
          occurrences_in(text, part));
  }
  const auto next =
      occurrences_of(model.counts(), "日本", false).value_or(Occurrences{}).next_characters;
  CHECK(next == std::map<std::string, uint64_t>{{"人", 1}, {"語", 2}});
  CHECK_FALSE(occurrences_of(model.counts(), "ten bytes!", false));
}

TEST_CASE("a count stops at the largest value", "[counts]") {
  Counted model;
  const std::string text(100, 'a');
  for (const uint32_t count : {(1U << 23) - 5, UINT32_MAX - (1U << 23) - 200}) {
    NGram ngram{context_of(text), count, 'a'};
    model.counts().add(model.counts().longest_table(), {&ngram, 1});
    model.counts().count(text + "b", 0);
    model.counts().check();
  }
  CHECK(stored_count_of(model.counts(), "aaaaaaaaa") == UINT32_MAX - 21);
  model.counts().count(text, 0);
  CHECK(stored_count_of(model.counts(), "aaaaaaaaa") == UINT32_MAX);
  CHECK(stored_count_of(model.counts(), "aaaaaaaab") == 2);
  model.counts().check();
}

TEST_CASE("pruning meets its size, and keeps the frequent n-grams", "[counts]") {
  std::string text;
  for (int line = 0; line < 1000; ++line) text += babble(line, 200) + " over and over ";
  Counted model;
  model.counts().count(text, 0);
  for (uint64_t room = 1 << 20; room > 20'000; room /= 2) {
    CAPTURE(room);
    prune_counts(model.counts(), room);
    model.counts().check();
    CHECK(model.counts().bytes() <= room);
    CHECK(model.counts().bytes() > room / 4);
    CHECK(stored_count_of(model.counts(), "r and ove") > 100);
  }
}

TEST_CASE("merged counts fit their room, and keep what pruned ones still had", "[counts]") {
  Counted into, from;
  into.counts().count(babble(1, 100'000), 0);
  from.counts().count(babble(2, 100'000), 0);
  prune_counts(from.counts(), 300'000);
  const AllCounts theirs = all_counts(from.counts());
  const uint64_t room = GENERATE(400'000, 10'000'000);
  merge_counts(into.counts(), from.counts(), room, [](double) {});
  into.counts().check();
  CHECK(into.counts().bytes() <= room);
  if (room < 1'000'000) return;
  AllCounts merged = all_counts(into.counts());
  for (size_t table = 0; table < theirs.size(); ++table) {
    CHECK(std::ranges::all_of(theirs[table], [&](const auto& ngram) {
      return merged[table][ngram.first] >= ngram.second;
    }));
  }
}

}  // namespace catena::test
