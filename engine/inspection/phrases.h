#pragma once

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

// The most telling categories of several words, of a model trained with --compose phrases. The
// query's order is not used.
std::vector<Phrase> telling_phrases(const Model& model, const ListQuery& query);

}  // namespace catena
