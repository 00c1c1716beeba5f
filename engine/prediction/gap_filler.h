#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/model/model.h"
#include "engine/prediction/recall.h"

namespace catena {

// What is known of a hidden category: the text on either side, and how that text segments.
struct Gap {
  std::string_view left;
  std::string_view right;
  std::span<const Token> before;
  std::span<const Token> after;
};

struct Candidate {
  CategoryId category;
  double score;
};

// Predicts the category in a gap. One for each thread.
class GapFiller {
 public:
  explicit GapFiller(const Model& model) : model_(model), recall_(model.graph()) {}

  // At most `count` candidates, best first. They live until the next call.
  std::span<const Candidate> fill(const Gap& gap, size_t count);
  // The same from the texts alone.
  std::span<const Candidate> fill(std::string_view left, std::string_view right, size_t count);

 private:
  const Model& model_;
  Recall recall_;
  std::vector<const EdgeGroup*> active_;
  std::vector<Candidate> candidates_;
};

}  // namespace catena
