#include "engine/tasks/hypothesis/text_features.h"

#include <unicode/uchar.h>

#include <bit>
#include <cmath>
#include <utility>

#include "engine/text/unicode.h"
#include "engine/text/utf8.h"
#include "engine/text/words.h"

namespace catena::tasks {
namespace {

// Calls visit(part) for each run of `word` between apostrophes and underscores, and then
// visit(word) if there were several.
template <class Visit>
void for_each_part(std::string_view word, Visit visit) {
  size_t parts = 0;
  for (size_t start = 0, at = 0; at <= word.size();) {
    const Character next = at < word.size() ? first_character(word.substr(at)) : Character{'_', 1};
    if (next.code == '_' || letter_of(next.code) == Letter::kInner) {
      if (at > start) {
        visit(word.substr(start, at - start));
        ++parts;
      }
      start = at + next.size;
    }
    at += next.size;
  }
  if (parts > 1) visit(word);
}

// Calls visit(term) for each word, part of a word, pair of unspaced words and symbol outside ASCII.
// Stored tasks rely on these counts: a new kind of term may be added, but none may change.
template <class Visit>
void for_each_term(std::string_view text, Visit visit) {
  size_t previous = 0;  // the size of the unspaced word that ends at `at`, if any
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = first_character(text.substr(at));
    // A byte that is not UTF-8 is most likely a letter of another encoding.
    const size_t word = word_bytes(text.substr(at), Letter::kPart);
    const bool unspaced = letter_of(code) == Letter::kWhole;
    if (word > 0) {
      for_each_part(text.substr(at, word), visit);
    } else if (code >= 0x80 && (U_GET_GC_MASK(code) & U_GC_S_MASK) != 0) {
      visit(text.substr(at, size));
    }
    if (unspaced && previous > 0) visit(text.substr(at - previous, previous + size));
    previous = unspaced ? size : 0;
    at += word > 0 ? word : size;
  }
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

  std::string name(1, kWordPrefix);
  for (const std::string_view text : texts) {
    const size_t first = entries.size();
    for_each_term(case_folded(text), [&](std::string_view term) {
      name.resize(1);
      tally(words[name.append(term)]);
    });
    for (size_t start = 0; start < text.size() && !edges_.empty(); ++start) {
      uint32_t node = kRoot;
      for (size_t end = start; end < text.size(); ++end) {
        node = slot_of(node, text[end]);
        if (edges_[node].parent == kEmpty) break;
        if (!edges_[node].ends_category) continue;
        uint32_t& column = category_columns[node];
        if (column == kEmpty)
          column = table.add_column(kCategoryPrefix + std::string(text, start, end + 1 - start));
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
