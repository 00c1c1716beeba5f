#pragma once

#include <string_view>

#include "engine/learning/learner.h"
#include "engine/upkeep/verify.h"

namespace catena::test {

// A model in memory that has learned one document, and is sound.
struct Trained : MutableModel {
  explicit Trained(std::string_view text, const SettingValues& settings = {})
      : MutableModel(Store::in_memory(), settings) {
    Learner learner(*this);
    learner.read(text);
    learner.end_document();
    check_model(*this);
  }

  bool knows(std::string_view text) const { return vocabulary().find(text) != kNoCategory; }
};

}  // namespace catena::test
