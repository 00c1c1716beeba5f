#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/upkeep/compact.h"

namespace catena {

struct Forgotten {
  uint64_t categories = 0;
  uint64_t edges = 0;
  uint64_t counts = 0;
  // The model had not counted the whole text, so the secret may be spelled otherwise.
  bool uncounted = false;
  // Lines of the text, counted from 1, of which no part is distinctive.
  std::vector<uint64_t> common_lines;
  Compaction files;
  // Keys of catalogue values that hold the text or its words. They belong to their tasks, and are
  // left alone.
  std::vector<std::string> still_in;
};

// Removes a text and its distinctive parts from the model and from its files.
// docs/internals/durability.md says exactly what goes and what remains.
Forgotten forget(const std::filesystem::path& path, std::string_view text);

}  // namespace catena
