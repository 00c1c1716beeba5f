#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/model/model.h"
#include "engine/training/resume/sorted_runs.h"

struct XXH3_state_s;

namespace catena {

// Makes the mark of a text that arrives in pieces.
class Fingerprint {
 public:
  Fingerprint();

  void add(std::string_view piece);
  uint64_t length() const { return mark_.length; }
  // The length at which the anchor next changes.
  uint64_t next_anchor() const;
  Mark mark(uint32_t passes) const;
  // If the text ends in a CR: the mark that it will have once an LF follows, and the two are
  // folded.
  std::optional<Mark> mark_after_line_feed(uint32_t passes) const;

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };

  void hash(std::string_view piece);

  std::unique_ptr<XXH3_state_s, Free> state_;
  Mark mark_;
  Mark folded_;  // as of the last CR that ended a piece
};

// The marks of what was learned.
class Ledger {
 public:
  Ledger() = default;
  // Of all that `model` has learned to the end.
  explicit Ledger(const Model& model);

  void add(const Mark& mark);
  uint64_t size() const { return texts_.size(); }

  // False if no text that starts with `piece` can start with one learned `passes` times.
  bool may_know(std::string_view piece, uint32_t passes) const;
  // Whether this very text was learned, at least as many times.
  bool knows(const Mark& mark) const;
  // The length of the next longer text with the same anchor, or else the largest number.
  uint64_t next_length(const Mark& mark) const;

 private:
  struct Text {
    uint64_t anchor, length, digest, passes;
    auto operator<=>(const Text&) const = default;  // NOLINT(modernize-use-nullptr)
  };
  struct Head {
    uint64_t head, passes;
    auto operator<=>(const Head&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  static Text text_of(const Mark& mark) {
    return {mark.anchor, mark.length, mark.digest, mark.passes};
  }

  SortedRuns<Text> texts_;
  SortedRuns<Head> heads_;
  uint32_t most_passes_ = 0;
};

}  // namespace catena
