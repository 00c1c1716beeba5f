#pragma once

#include <set>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "engine/model/model.h"

namespace catena {

// Whether the counts lack some part of the text. False if the model keeps none.
bool is_uncounted(const CountTrie& counts, std::string_view text);

// A text to be forgotten, and the tests of what would give it away. The text must outlive it.
class Secret {
 public:
  Secret(const Model& model, std::string_view text);

  // A part is distinctive if it occurs little but in the secret. With no counts to tell, every part
  // of four characters is.
  bool ends_with_distinctive_part(std::string_view text) const;
  bool has_distinctive_part(std::string_view text) const;
  bool contains(std::string_view text) const { return text_.find(text) != text_.npos; }
  // The places inside the secret at which `text` could end, or begin, while agreeing with it.
  std::vector<uint32_t> ends_of(std::string_view text) const;
  std::vector<uint32_t> beginnings_of(std::string_view text) const;

 private:
  std::string_view text_;
  std::unordered_set<std::string_view> parts_;  // the shortest that begins at each place
  std::set<size_t> lengths_;
};

}  // namespace catena
