#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/examples/examples.h"

namespace catena::tasks {

struct Feature {
  std::string name;
  float scale = 1;
  float shift = 0;    // subtracted before scaling
  uint32_t rows = 0;  // of those learned from, how many have it
};

// The features a hypothesis reads. It holds their names, so it outlasts any change of vocabulary.
struct FeatureSpace {
  enum class Kind {
    plain,   // values as given
    scaled,  // columns it does not know have no scale, and are dropped
    text,    // the same, and then each row gets length 1
  };

  Kind kind = Kind::plain;
  std::vector<Feature> features;  // sorted by name
  uint32_t rows = 0;              // learned from

  std::optional<uint32_t> find(std::string_view name) const;
  // Column i is feature i. One more holds the length of the unknown columns of a plain space: they
  // count in a distance all the same.
  SparseRows project(const Table& table) const;
};

// Text features are weighted by rarity and by how well they tell the classes apart. With `scale`,
// numbers are standardised.
FeatureSpace fit_space(const Examples& examples, bool scale);

// Gives the n-grams among these text features their fixed share of a row's length.
void balance_ngrams(std::vector<Feature>& features);

// The rarity of a feature that is in `holders` of `rows` rows: its inverse document frequency.
double rarity(double holders, double rows);

struct Spread {
  double mean = 0;
  double variance = 0;
  uint32_t nonzeros = 0;
};

// Of each column, over the rows named.
std::vector<Spread> column_spreads(const SparseRows& rows, std::span<const uint32_t> which);

}  // namespace catena::tasks
