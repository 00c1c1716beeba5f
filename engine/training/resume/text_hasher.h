#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engine/model/fingerprints.h"

struct XXH3_state_s;

namespace catena {

// Makes the fingerprint of a text that arrives in pieces.
//
// The *round lengths* are the powers of two, and between two of them up to 64 even steps of at
// least 64 bytes. Format 1 had the powers of two alone.
class TextHasher {
 public:
  // The longest start that a fingerprint has a digest of.
  static constexpr uint64_t kStartBytes = 64;

  TextHasher();

  void add(std::string_view piece);
  uint64_t length() const { return so_far_.length; }
  uint64_t next_round_length() const;
  Fingerprint fingerprint(uint32_t passes) const;
  // If the text ends in a CR: the fingerprint that it will have once an LF follows, and the two are
  // read as one LF.
  std::optional<Fingerprint> fingerprint_after_line_feed(uint32_t passes) const;

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };

  void hash(std::string_view piece);

  std::unique_ptr<XXH3_state_s, Free> state_;
  Fingerprint so_far_;           // all but the digest
  Fingerprint after_line_feed_;  // as of the last CR that ended a piece
};

}  // namespace catena
