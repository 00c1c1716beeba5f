#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/model/model.h"
#include "engine/prediction/completer.h"
#include "engine/prediction/gap_search.h"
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
  CategoryId category;  // kNoCategory for a whole word that is none
  std::string_view text;
  double score;  // a probability if ranked, else the summed score
  RankFeatures features;
};

// Predicts what is in a gap: by summed scores, or, with byte counts, by ranking. One for each
// thread.
class GapFiller {
 public:
  explicit GapFiller(const Model& model)
      : model_(model), recall_(model.graph()), search_(model.records()), completer_(model) {}

  // At most `count` candidates, best first. They live until the next call.
  std::span<const Candidate> fill(const Gap& gap, size_t count);
  // The same from the texts alone.
  std::span<const Candidate> fill(std::string_view left, std::string_view right, size_t count);

 private:
  void activate(const Gap& gap);
  void rank(const Gap& gap, size_t count);

  const Model& model_;
  Recall recall_;
  GapSearch search_;
  Completer completer_;
  std::vector<EdgeGroup> active_;
  std::vector<std::string_view> words_;
  std::vector<Filler> fillers_;
  std::vector<Candidate> candidates_;
};

}  // namespace catena
