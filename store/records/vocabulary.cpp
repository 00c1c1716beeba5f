#include "store/records/vocabulary.h"

#include <algorithm>

namespace catena {

static_assert(kMaxCategoryBytes <= Region::kReach);

void Vocabulary::create() {
  categories_.resize(1);
  texts_.create();
  trie_.reset(0);
}

CategoryId Vocabulary::add(std::string_view text, uint32_t characters, uint32_t split,
                           uint64_t clock) {
  if (!trie_.has_room_for(text.size()))
    rebuild_trie(trie_.nodes() + CategoryTrie::most_nodes_for(text.size()));

  if (id_limit() == UINT32_MAX) throw Error("the vocabulary is full; go on in a new model");
  const auto id = CategoryId(id_limit());
  categories_.resize(id_limit() + 1);

  Category& category = categories_[id] = {};
  category.created = clock;
  category.bytes = text.size();
  category.characters = characters;
  category.split = split;
  void* bytes = &category.text;
  if (text.size() > sizeof category.text) {
    category.text = texts_.allocate(size_class_of(text.size()), units_of(text.size()));
    bytes = texts_.at(category.text, 1);
    totals_->text_units += units_of(text.size());
  }
  std::memcpy(bytes, text.data(), text.size());

  ++totals_->categories;
  index(id);
  return id;
}

void Vocabulary::release_text(const Category& category) {
  if (category.bytes <= sizeof category.text) return;
  texts_.release(category.text, size_class_of(category.bytes), units_of(category.bytes));
  totals_->text_units -= units_of(category.bytes);
}

void Vocabulary::renumber(std::span<const CategoryId> new_ids) {
  uint64_t kept = 0, most_nodes = 0;
  for_each([&](CategoryId id) {
    const CategoryId new_id = new_ids[static_cast<size_t>(id)];
    if (new_id == kNoCategory) return release_text(categories_[id]);
    categories_[new_id] = categories_[id];
    ++kept;
    most_nodes += CategoryTrie::steps_to(categories_[id].bytes);
  });
  categories_.resize(kept + 1);
  totals_->categories = kept;
  rebuild_trie(std::min(most_nodes, trie_.nodes()));
}

void Vocabulary::index(CategoryId id) {
  const std::string_view bytes = text(id);
  trie_.insert(bytes, id);
  const auto wide = std::ranges::find_if(bytes, [](uint8_t byte) { return byte >= 0x80; });
  VocabularyTotals& totals = *totals_;
  totals.most_bytes = std::max<uint32_t>(totals.most_bytes, bytes.size());
  totals.most_ascii_bytes = std::max<uint32_t>(totals.most_ascii_bytes, wide - bytes.begin());
}

void Vocabulary::rebuild_trie(uint64_t nodes) {
  trie_.reset(nodes);
  totals_->most_bytes = totals_->most_ascii_bytes = 0;
  for_each([&](CategoryId id) { index(id); });
}

}  // namespace catena
