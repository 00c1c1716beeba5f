#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

namespace catena::tasks {

// The pieces of a text to be forgotten that would give it away. Case, Unicode form and the amount
// of white space are ignored. They are:
//
//  - each run of half the text, but of at least 12 bytes and at most 32; a shorter text whole;
//  - each run of 6 bytes of a code: a word of 4 bytes or more that mixes letters with digits or has
//    a capital after a small letter, or a number of 6 digits or more;
//  - each other word of 12 bytes or more, or of 6 or more that follows `=` or `:`.
//
// They depend on the text alone, so forgetting it a second time finds nothing more.
class SecretPieces {
 public:
  explicit SecretPieces(std::string_view text);

  bool occur_in(std::string_view other) const;
  // The text as a value of a column, if it is a number of four characters or more.
  std::optional<float> number() const { return number_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void add_runs(std::string_view text, size_t size);

  std::string text_;
  std::unordered_set<std::string, Hash, std::equal_to<>> pieces_;
  std::set<size_t> sizes_;
  std::optional<float> number_;
};

}  // namespace catena::tasks
