#include "engine/tasks/hypothesis/text_features.h"

#include <unicode/uchar.h>

#include <bit>
#include <cmath>
#include <utility>

#include "engine/text/ascii.h"
#include "engine/text/scripts.h"
#include "engine/text/unicode.h"
#include "engine/text/utf8.h"

namespace catena::tasks {
namespace {

enum class Kind { gap, letter, symbol, unspaced };

Kind kind_of(int32_t code) {
  if (code < 0) return Kind::letter;  // most likely a letter of another encoding
  if (code < 0x80) {
    const auto c = static_cast<char>(code);
    return ascii::is_letter(c) || ascii::is_digit(c) ? Kind::letter : Kind::gap;
  }
  const uint32_t category = U_GET_GC_MASK(code);
  if ((category & U_GC_S_MASK) != 0) return Kind::symbol;
  if ((category & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) == 0) return Kind::gap;
  return is_unspaced(code) ? Kind::unspaced : Kind::letter;
}

// Calls visit(name) for each word.
template <class Visit>
void for_each_word(std::string_view text, Visit visit) {
  std::string word(1, kWordMark);
  const auto finish = [&] {
    if (word.size() > 1) visit(word);
    word.resize(1);
  };
  std::string_view previous;  // the last character, if of a script without spaces
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    const std::string_view character = text.substr(0, size);
    const Kind kind = kind_of(code);
    if (kind == Kind::letter) {
      word += character;
    } else {
      finish();
      if (kind != Kind::gap) word += character;
      finish();
      if (kind == Kind::unspaced && !previous.empty()) word.append(previous).append(character);
      finish();
    }
    previous = kind == Kind::unspaced ? character : "";
    text.remove_prefix(size);
  }
  finish();
}

}  // namespace

uint32_t TextFeatures::slot_of(uint32_t parent, uint8_t byte) const {
  const uint64_t hash = (uint64_t{parent} << 8 | byte) * 0x9e3779b97f4a7c15;
  for (size_t slot = hash >> (64 - std::countr_zero(edges_.size()));;
       slot = (slot + 1) & (edges_.size() - 1)) {
    const Edge edge = edges_[slot];
    if (edge.parent == kEmpty || (edge.parent == parent && edge.byte == byte)) return slot;
  }
}

void TextFeatures::insert(std::string_view text) {
  uint32_t node = kRoot;
  for (const uint8_t byte : text) {
    const uint32_t slot = slot_of(node, byte);
    if (edges_[slot].parent == kEmpty) {
      edges_[slot] = {node, byte, false};
      ++edge_count_;
    }
    node = slot;
  }
  if (!std::exchange(edges_[node].ends_category, true)) categories_.emplace_back(text);
}

void TextFeatures::add_category(std::string_view text) {
  if (text.empty()) return;
  if (2 * (edge_count_ + text.size()) > edges_.size()) {
    edges_.assign(std::bit_ceil(4 * (edge_count_ + text.size())), {});
    edge_count_ = 0;
    for (const std::string& category : std::exchange(categories_, {})) insert(category);
  }
  insert(text);
}

Table TextFeatures::count(std::span<const std::string> texts) const {
  Table table;
  ColumnIndex words(table);
  std::vector<uint32_t> category_columns(edges_.size(), kEmpty);
  std::vector<uint32_t> counts;
  std::vector<Entry>& entries = table.rows.entries;
  const auto tally = [&](uint32_t column) {
    if (column == counts.size()) counts.push_back(0);
    if (counts[column]++ == 0) entries.push_back({column, 1});
  };

  for (const std::string_view text : texts) {
    const size_t first = entries.size();
    for_each_word(case_folded(text), [&](const std::string& word) { tally(words[word]); });
    for (size_t start = 0; start < text.size() && !edges_.empty(); ++start) {
      uint32_t node = kRoot;
      for (size_t end = start; end < text.size(); ++end) {
        node = slot_of(node, text[end]);
        if (edges_[node].parent == kEmpty) break;
        if (!edges_[node].ends_category) continue;
        uint32_t& column = category_columns[node];
        if (column == kEmpty)
          column = table.add_column(kCategoryMark + std::string(text, start, end + 1 - start));
        tally(column);
      }
    }
    for (Entry& entry : std::span(entries).subspan(first)) {
      const uint32_t count = std::exchange(counts[entry.column], 0);
      if (count > 1) entry.value += std::log(static_cast<float>(count));
    }
    table.rows.end_row();
  }
  return table;
}

}  // namespace catena::tasks
