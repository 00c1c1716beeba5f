#pragma once

#include <deque>
#include <span>
#include <string>

#include "engine/input/json_layout.h"

namespace catena {

// Finds the messages in the lines of a JSON log, between which a program may have printed anything.
class JsonLogLines {
 public:
  // The keys of the messages.
  explicit JsonLogLines(std::span<const std::string> keys);

  // Their values; or the whole line, as the first, if it is no JSON object or has no message. They
  // last until the next call, or as long as `line`.
  std::span<const Field> texts_of(std::string_view line);

  // Whether there have been objects, and none of them had any of the keys.
  bool misses_keys() const { return has_objects_ && !has_keys_; }

 private:
  void parse(std::string_view line);

  RecordQuery query_;
  JsonLayout layout_;
  std::deque<std::string> values_;
  std::vector<Field> texts_;
  bool has_objects_ = false;
  bool has_keys_ = false;
};

}  // namespace catena
