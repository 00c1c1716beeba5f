#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/input/remarks.h"
#include "engine/tasks/examples/examples.h"

namespace catena::tasks {

inline constexpr std::string_view kLabelPrefix = "__label__";
inline constexpr std::pair<std::string_view, std::string_view> kQuotes[] = {
    {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};

// The size of the white space, in any script, that `text` begins with. At most one character.
size_t space_bytes(std::string_view text);

// `label` without the spaces and the pair of quotes around it.
std::string_view bare_label(std::string_view label);

// Turns each row's labels, as they were written, into its class.
class Labeller {
 public:
  // With a `positive`, the classes are it and "not" it. `remarks` must outlive this.
  Labeller(std::string positive, Remarks& remarks)
      : positive_(std::move(positive)), remarks_(remarks) {}

  // From now on, commas, quotes and brackets in a label are part of it.
  void take_whole() { whole_ = true; }

  // Throws BadRecord if the row has no one class, and then leaves `examples` as they were.
  uint32_t class_of(const Place& place, std::span<const std::string_view> cells,
                    Examples& examples);
  // Throws if a class of all the rows so far looks like a list of other classes.
  void check_classes(const Classes& classes) const;

 private:
  bool is_positive(const Place& place, std::string_view cell);

  std::string positive_;
  bool whole_ = false;
  Remarks& remarks_;
  bool has_remarked_ = false;
  std::vector<std::pair<std::string, std::string>> possible_lists_;  // a class, and its first place
};

}  // namespace catena::tasks
