#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/model/model.h"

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

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };

  std::unique_ptr<XXH3_state_s, Free> state_;
  Mark mark_;
};

// The marks of what was learned.
class Ledger {
 public:
  Ledger() = default;
  // Of all that `model` has learned to the end.
  explicit Ledger(const Model& model);

  // Of two marks of one text, the one with more passes stays.
  void add(const Mark& mark);

  // False if no text that starts with `piece` can start with one learned `passes` times.
  bool may_know(std::string_view piece, uint32_t passes) const;
  // Appends those learned at least `passes` times.
  void find(uint64_t anchor, uint32_t passes, std::vector<Mark>& marks) const;

 private:
  std::unordered_multimap<uint64_t, Mark> by_anchor_;
  std::unordered_map<uint64_t, uint32_t> passes_by_head_;
  uint32_t most_passes_ = 0;
};

}  // namespace catena
