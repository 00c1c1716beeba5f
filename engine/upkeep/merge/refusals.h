#pragma once

#include <deque>
#include <string>

#include "engine/upkeep/merge/shared_vocabulary.h"

namespace catena {

// A model on its way into a merge.
struct Part {
  explicit Part(const std::string& path)
      : name(path), model(path), lineage(vocabulary_lineage(model)) {}

  std::string name;
  Model model;
  std::set<std::string> lineage;
};

// Throws the first reason why the parts would not make a sound model.
void check_mergeable(const std::deque<Part>& parts);
// Throws if over 1% of a part's text is in an earlier part too. Less is taken to be chance: a
// licence, a notice.
void check_disjoint(const std::deque<Part>& parts);

}  // namespace catena
