#include "engine/inspection/phrases.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "engine/text/words.h"
#include "store/names.h"

namespace catena {
namespace {

using Frequencies = std::unordered_map<std::string_view, uint64_t>;

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const size_t bytes = word_bytes(text);
    if (bytes > 0) words.push_back(text.substr(0, bytes));
    text.remove_prefix(bytes > 0 ? bytes : first_character(text).size);
  }
  return words;
}

// Without the spaces and signs around it, by which one phrase makes several categories.
std::string_view trimmed(const std::vector<std::string_view>& words) {
  return {words.front().begin(), words.back().end()};
}

}  // namespace

bool has_phrases(const Model& model) {
  return model.settings().compose.method == Composition::Method::kPhrases;
}

void require_phrases(const Model& model) {
  if (!has_phrases(model))
    throw Error("this model's categories are not phrases; train one with {}",
                option_name("compose", "phrases"));
}

std::string_view phrase_in(std::string_view category) {
  const std::vector<std::string_view> words = words_in(category);
  return words.size() > 1 ? trimmed(words) : "";
}

std::vector<Phrase> all_phrases(const Model& model) {
  const Vocabulary& vocabulary = model.vocabulary();
  Frequencies of_words, of_phrases;
  double all_words = 0;
  vocabulary.for_each([&](CategoryId id) {
    const uint64_t frequency = vocabulary[id].frequency;
    if (frequency == 0) return;
    const std::vector<std::string_view> words = words_in(vocabulary.text(id));
    for (const std::string_view word : words) of_words[word] += frequency;
    all_words += frequency * words.size();
    if (words.size() > 1) of_phrases[trimmed(words)] += frequency;
  });

  std::vector<Phrase> phrases;
  for (const auto& [text, frequency] : of_phrases) {
    // The bits that its words cost apart, less what the phrase costs, for each join.
    const std::vector<std::string_view> words = words_in(text);
    double saved = -std::log2(all_words / frequency);
    for (const std::string_view word : words) saved += std::log2(all_words / of_words[word]);
    const double per_join = std::max(saved, 0.0) / std::sqrt(words.size() - 1);
    phrases.push_back({std::string(text), frequency, per_join * per_join * std::sqrt(frequency)});
  }
  std::ranges::sort(phrases, [](const Phrase& a, const Phrase& b) {
    return a.weight != b.weight ? a.weight > b.weight : a.text < b.text;
  });
  return phrases;
}

std::vector<Phrase> select_phrases(std::span<const Phrase> all, const ListQuery& query) {
  std::vector<Phrase> selected;
  for (const Phrase& phrase : all) {
    if (selected.size() == query.top) break;
    if (phrase.frequency >= query.min_frequency && query.matches(phrase.text))
      selected.push_back(phrase);
  }
  return selected;
}

std::vector<Phrase> telling_phrases(const Model& model, const ListQuery& query) {
  require_phrases(model);
  return select_phrases(all_phrases(model), query);
}

}  // namespace catena
