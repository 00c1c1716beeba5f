#include "engine/tasks/hypothesis/text_features.h"

#include <unicode/uchar.h>

#include <cmath>
#include <utility>

#include "engine/text/ascii.h"
#include "engine/text/unicode.h"
#include "engine/text/utf8.h"
#include "engine/text/words.h"

namespace catena::tasks {
namespace {

// Character n-grams take about ten times as long as words, and add little to much text.
constexpr size_t kMostBytesForNgrams = 500'000;
constexpr size_t kMostMeanBytesForNgrams = 200;
constexpr size_t kLongestNgram = 5;
constexpr uint32_t kNoColumn = UINT32_MAX;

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

std::string folded_and_spaced(std::string_view text) {
  std::string result = " ";
  for (const char c : case_folded(text) + ' ') {
    const bool space = ascii::kSpace.contains(c);
    if (!space || result.back() != ' ') result += space ? ' ' : c;
  }
  return result;
}

void TextFeatures::add_ngrams_if_short(std::span<const std::string> texts) {
  size_t bytes = 0;
  for (const std::string& text : texts) bytes += text.size();
  if (bytes > std::min(kMostBytesForNgrams, kMostMeanBytesForNgrams * texts.size())) return;
  for (const std::string& text : texts) {
    const std::string spaced = folded_and_spaced(text);
    for (std::string_view rest = spaced; !rest.empty();) {
      const size_t first = first_character(rest).size;
      for (size_t size = first, length = 2; length <= kLongestNgram && size < rest.size();
           ++length) {
        size += first_character(rest.substr(size)).size;
        ngrams_.add(rest.substr(0, size));
        if (rest[size - 1] == ' ') break;
      }
      rest.remove_prefix(first);
    }
  }
}

Table TextFeatures::count(std::span<const std::string> texts) const {
  Table table;
  ColumnIndex words(table);
  std::vector<uint32_t> category_columns(categories_.id_limit(), kNoColumn);
  std::vector<uint32_t> ngram_columns(ngrams_.id_limit(), kNoColumn);
  std::vector<uint32_t> counts;
  std::vector<Entry>& entries = table.rows.entries;
  const auto tally = [&](uint32_t column) {
    if (column == counts.size()) counts.push_back(0);
    if (counts[column]++ == 0) entries.push_back({column, 1});
  };

  const auto tally_into = [&](std::vector<uint32_t>& columns, char prefix) {
    return [&, prefix](uint32_t id, std::string_view found) {
      if (columns[id] == kNoColumn) columns[id] = table.add_column(prefix + std::string(found));
      tally(columns[id]);
    };
  };

  std::string name(1, kWordPrefix);
  for (const std::string_view text : texts) {
    const size_t first = entries.size();
    for_each_term(case_folded(text), [&](std::string_view term) {
      name.resize(1);
      tally(words[name.append(term)]);
    });
    categories_.for_each_occurrence(text, tally_into(category_columns, kCategoryPrefix));
    if (!ngrams_.empty())
      ngrams_.for_each_occurrence(folded_and_spaced(text), tally_into(ngram_columns, kNgramPrefix));
    for (Entry& entry : std::span(entries).subspan(first)) {
      const uint32_t count = std::exchange(counts[entry.column], 0);
      if (count > 1) entry.value += std::log(static_cast<float>(count));
    }
    table.rows.end_row();
  }
  return table;
}

}  // namespace catena::tasks
