#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/tasks/forget.h"
#include "engine/upkeep/compact.h"

namespace catena {

struct Forgotten {
  uint64_t categories = 0;
  uint64_t edges = 0;
  uint64_t counts = 0;
  // The model had not counted the whole text, so the secret may be spelled otherwise.
  bool uncounted = false;
  // The most characters of the text in a row that the model still predicts, each as its first
  // choice.
  uint64_t longest_run = 0;
  // Whether every such run is short, or ordinary words.
  bool is_gone = true;
  Compaction files;
  tasks::Forgotten tasks;
};

// Removes a text and its distinctive parts from the model and from its files.
// docs/internals/durability.md says exactly what goes and what remains.
Forgotten forget(const std::filesystem::path& path, std::string_view text,
                 const InputTick& on_progress = {});

}  // namespace catena
