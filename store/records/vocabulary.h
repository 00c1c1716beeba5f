#pragma once

#include <span>
#include <string_view>

#include "store/records/block_pool.h"
#include "store/records/category.h"
#include "store/records/category_trie.h"

namespace catena {

struct VocabularyTotals {
  uint64_t categories;
  uint64_t unused;
  uint64_t text_units;        // in the blocks of texts in use
  uint32_t most_bytes;        // in any category
  uint32_t most_ascii_bytes;  // that any category begins with
};

// The categories: their records, their texts, and the trie that finds them.
class Vocabulary {
 public:
  using TextPool = BlockPool<16, 48>;

  Vocabulary(Region& categories, Cell<VocabularyTotals> totals, TextPool texts, CategoryTrie trie)
      : categories_(categories), totals_(totals), texts_(texts), trie_(trie) {}

  // Sets up a new model's empty vocabulary.
  void create();

  uint64_t size() const { return totals_->categories; }
  // Every id is below this.
  uint64_t id_limit() const { return categories_.size(); }
  uint32_t most_bytes() const { return totals_->most_bytes; }

  const Category& operator[](CategoryId id) const { return categories_[id]; }
  Category& operator[](CategoryId id) { return categories_[id]; }
  void prefetch(CategoryId id) const { categories_.prefetch(id); }

  // Valid until the vocabulary next changes.
  std::string_view text(CategoryId id) const {
    const Category& category = categories_[id];
    const void* bytes = &category.text;
    if (category.bytes > sizeof category.text) bytes = texts_.at(category.text, 1);
    return {static_cast<const char*>(bytes), category.bytes};
  }

  // The longest category that `text` begins with.
  Match longest_match(std::string_view text) const {
    const VocabularyTotals& totals = *totals_;
    // A few categories with wide characters should not make plain text pay for longer probes.
    const size_t most = totals.most_ascii_bytes < 8 && begins_with_ascii(text)
                            ? totals.most_ascii_bytes
                            : totals.most_bytes;
    return trie_.longest_match({text.data(), std::min(text.size(), most)});
  }

  CategoryId find(std::string_view text) const {
    const Match match = longest_match(text);
    return match.bytes == text.size() ? match.category : kNoCategory;
  }

  // Calls visit(Match) for every category that `text` begins with, longest first.
  template <class Visit>
  void for_each_match(std::string_view text, Visit visit) const {
    for (Match match = longest_match(text); match.bytes > 0;
         match = longest_match(text.substr(0, match.bytes - 1)))
      visit(match);
  }

  // Calls visit(CategoryId) for every category, in the order of their ids.
  template <class Visit>
  void for_each(Visit visit) const {
    for (uint64_t id = 1; id < id_limit(); ++id)
      if (!categories_[CategoryId(id)].is_free()) visit(CategoryId(id));
  }

  // `text` must be new, and must not point into the vocabulary.
  CategoryId add(std::string_view text, uint32_t characters, uint32_t split, uint64_t clock);
  // Gives each category its new id, in the same order and with no gaps, and drops those that get
  // kNoCategory.
  void renumber(std::span<const CategoryId> new_ids);

  const VocabularyTotals& totals() const { return *totals_; }
  const TextPool& texts() const { return texts_; }
  TextPool& texts() { return texts_; }
  const CategoryTrie& trie() const { return trie_; }
  // Texts of more than 8 bytes take blocks of 16, 32, ... 1,024.
  static uint32_t size_class_of(size_t bytes) { return std::bit_width((bytes - 1) / 16); }
  static uint64_t units_of(size_t bytes) { return uint64_t{1} << size_class_of(bytes); }

  // With 8 bytes of it.
  static bool begins_with_ascii(std::string_view text) {
    uint64_t word = ~0ULL;
    if (text.size() >= sizeof word) std::memcpy(&word, text.data(), sizeof word);
    return (word & 0x8080808080808080) == 0;
  }

 private:
  void release_text(const Category& category);
  void index(CategoryId id);
  void rebuild_trie(uint64_t nodes);

  Arena<Category, CategoryId> categories_;
  Cell<VocabularyTotals> totals_;
  TextPool texts_;
  CategoryTrie trie_;
};

}  // namespace catena
