#pragma once

#include <string_view>

#include "engine/learning/aimed_length.h"
#include "engine/learning/update_rule.h"
#include "engine/model/records.h"
#include "engine/model/settings.h"
#include "engine/model/stream.h"

namespace catena {

// Makes new categories from those that were just seen side by side.
class Composer {
 public:
  Composer(Records& records, const Settings& settings) : records_(records), settings_(settings) {}

  static UpdateRule follower_rule() { return {0.02, false}; }

  // How many bytes it may look at, from the start of the second category.
  size_t lookahead() const {
    return settings_.compose.method == Composition::Method::kPhrases ? 128 : 0;
  }

  bool reads_frequencies() const {
    using enum Composition::Method;
    const Composition::Method method = settings_.compose.method;
    return method == kPhrases || method == kImprove || method == kMu;
  }

  // `text` starts with both, and `clock` is the episode of the second. At the start of a document
  // the first is empty.
  void compose(Token first, Token second, std::string_view text, uint64_t clock) {
    // Most pairs are ruled out by length alone.
    const Composition::Method method = settings_.compose.method;
    const bool whole = method == Composition::Method::kBound ||
                       (method == Composition::Method::kAuto && is_formulaic(*records_.lengths));
    if (first.characters + (whole ? second.characters : 1U) <= length_limit())
      compose_slowly(first, second, text, clock);
  }

 private:
  uint32_t length_limit() const {
    switch (settings_.compose.method) {
      case Composition::Method::kAuto:
        return aimed_length(*records_.lengths);
      case Composition::Method::kBound:
        return static_cast<uint32_t>(settings_.compose.threshold);
      case Composition::Method::kNone:
        return 0;
      default:
        return UINT32_MAX;
    }
  }

  void compose_slowly(Token first, Token second, std::string_view text, uint64_t clock);
  void compose_phrase(Token first, Token second, std::string_view text, uint64_t clock);
  bool worth_joining(Token first, Token second, uint64_t clock);
  void add(std::string_view text, uint32_t split, uint32_t most_characters, uint64_t clock);
  double observe_follower(CategoryId first, CategoryId second, uint64_t clock);

  Records& records_;
  const Settings& settings_;
  UpdateRule follower_rule_ = follower_rule();
};

}  // namespace catena
