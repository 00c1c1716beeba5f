#pragma once

#include <string_view>

#include "engine/learning/update_rule.h"
#include "engine/model/settings.h"
#include "engine/model/stream.h"
#include "store/records/records.h"

namespace catena {

// Decides whether two categories that were just seen side by side should become one.
class Composer {
 public:
  Composer(Records& records, const Settings& settings) : records_(records), settings_(settings) {}

  // `text` is that of both, and `clock` the episode of the second.
  bool joins(Token first, Token second, std::string_view text, uint64_t clock) {
    if (settings_.compose.method == Composition::Method::kBound &&
        first.characters + second.characters > settings_.compose.threshold)
      return false;
    return can_join(first, second, text) && worth_joining(first, second, clock);
  }

 private:
  bool can_join(Token first, Token second, std::string_view text) const;
  bool worth_joining(Token first, Token second, uint64_t clock);
  double observe_follower(CategoryId first, CategoryId second, uint64_t clock);

  Records& records_;
  const Settings& settings_;
  UpdateRule follower_rule_{0.02, false};
};

}  // namespace catena
