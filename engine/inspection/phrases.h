#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/inspection/listing.h"

namespace catena {

struct Phrase {
  std::string text;
  uint64_t frequency;
  // Large if the phrase is frequent, and much more so than its words would be together by chance.
  double weight;
};

// Whether the model was trained with --compose phrases. The second throws if not.
bool has_phrases(const Model& model);
void require_phrases(const Model& model);

// The phrase that a category spells: its text without the spaces and signs around it. Empty unless
// that is several words.
std::string_view phrase_in(std::string_view category);

// Every category of several words, the most telling first. Reads the whole vocabulary.
std::vector<Phrase> all_phrases(const Model& model);
// The first of them that the query asks for. Its order is not used.
std::vector<Phrase> select_phrases(std::span<const Phrase> all, const ListQuery& query);

// Both steps at once, for a model that must have phrases.
std::vector<Phrase> telling_phrases(const Model& model, const ListQuery& query);

}  // namespace catena
