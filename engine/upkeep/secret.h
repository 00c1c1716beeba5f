#pragma once

#include <bitset>
#include <set>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// A text to be forgotten, and the tests of what would give it away. The text must outlive it.
//
// Its distinctive parts are what must go. No part is spared for being frequent, since a secret may
// have been seen any number of times. A part is spared only if it reads as plain words and the
// model has seen it in surroundings other than those that the text itself gives it.
class Secret {
 public:
  Secret(const Model& model, std::string_view text);

  std::string_view text() const { return text_; }
  bool has_distinctive_part(std::string_view text) const;
  bool contains(std::string_view text) const { return text_.contains(text); }
  // The places inside the secret at which `text` could end, or begin, while agreeing with it.
  std::vector<uint32_t> ends_of(std::string_view text) const;
  std::vector<uint32_t> beginnings_of(std::string_view text) const;

  // Of a stretch of the secret: the characters that begin in it, and those of them that are in no
  // ordinary word.
  size_t characters(size_t begin, size_t end) const {
    return character_at(end) - character_at(begin);
  }
  size_t unusual_characters(size_t begin, size_t end) const;
  // Makes one more part of a stretch distinctive: the rarest of `characters` characters.
  void add_rarest_part(size_t begin, size_t end, size_t characters);

 private:
  // So many characters from the `first`, or empty if the text ends sooner.
  std::string_view part_at(size_t first, size_t characters) const;
  size_t character_at(size_t byte) const;
  void add(std::string_view part);
  void add_rare_parts();
  void add_implied_parts();
  void add_starts_of_words();
  void add_pieces_of_characters();

  const Counts& counts_;
  std::string_view text_;
  std::vector<size_t> offsets_;  // of each character, and of the end
  std::vector<bool> unusual_;    // by character: whether plain words would not have it there
  std::unordered_set<std::string_view> parts_;
  std::set<size_t> lengths_;
  std::bitset<256> lone_bytes_;       // the parts of one byte
  std::bitset<1 << 16> first_pairs_;  // how the others begin
};

}  // namespace catena
