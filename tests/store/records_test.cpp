#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <set>

#include "engine/model/model.h"
#include "tests/support/models.h"

namespace catena::test {
namespace {

std::string random_text(std::mt19937_64& random, size_t longest) {
  std::string text(1 + random() % longest, '\0');
  for (char& byte : text) byte = "aab\0\xff"[random() % 5];
  return text;
}

}  // namespace

TEST_CASE("the vocabulary finds the longest match as categories come and go", "[records]") {
  std::mt19937_64 random(GENERATE(1, 2, 3));
  MutableModel model(Store::in_memory(), {{"bytes", "true"}});
  Vocabulary& vocabulary = model.records().vocabulary;
  std::map<std::string, CategoryId> known;
  std::string text;
  for (int round = 0; round < 10; ++round) {
    for (int i = 0; i < 500; ++i) {
      text = text.substr(0, random() % 40) + random_text(random, 4);
      if (!known.contains(text)) known[text] = vocabulary.add(text, text.size(), 0, 0);
    }
    std::erase_if(known, [&](const auto&) { return random() % 3 == 0; });
    std::vector<CategoryId> new_ids(vocabulary.id_limit());
    uint32_t kept = 0;
    vocabulary.for_each([&](CategoryId id) {
      const auto entry = known.find(std::string(vocabulary.text(id)));
      if (entry != known.end()) entry->second = new_ids[size_t(id)] = CategoryId(++kept);
    });
    vocabulary.renumber(new_ids);

    size_t wrong = 0;
    for (const auto& [category, id] : known) {
      const std::string query = category.substr(0, random() % 50) + random_text(random, 12);
      std::string longest = query;
      while (!longest.empty() && !known.contains(longest)) longest.pop_back();
      wrong += vocabulary.text(id) != category || vocabulary.find(category) != id ||
               vocabulary.longest_match(query).bytes != longest.size();
    }
    CHECK(wrong == 0);
    CHECK(vocabulary.size() == known.size());
  }
}

}  // namespace catena::test
