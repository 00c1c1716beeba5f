#include "engine/inspection/phrases.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/prediction/words.h"

namespace catena {
namespace {

using Frequencies = std::map<std::string_view, uint64_t>;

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

std::vector<Phrase> telling_phrases(const Model& model, const ListQuery& query) {
  if (model.settings().compose.method != Composition::Method::kPhrases)
    throw Error("this model's categories are not phrases; train one with --compose phrases");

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
    if (frequency < query.min_frequency || text.find(query.containing) == std::string::npos)
      continue;
    // The bits that its words cost apart, less what the phrase costs, for each join.
    const std::vector<std::string_view> words = words_in(text);
    double saved = -std::log2(all_words / frequency);
    for (const std::string_view word : words) saved += std::log2(all_words / of_words[word]);
    const double per_join = std::max(saved, 0.0) / std::sqrt(words.size() - 1);
    phrases.push_back({std::string(text), frequency, per_join * per_join * std::sqrt(frequency)});
  }
  std::ranges::stable_sort(phrases, std::greater{}, &Phrase::weight);
  phrases.resize(std::min(phrases.size(), query.top));
  return phrases;
}

}  // namespace catena
