#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>

namespace catena::tasks {

struct Forgotten {
  uint64_t rows = 0;
  std::set<std::string> changed;  // by their present names
  std::set<std::string> removed;  // for lack of anything left to learn from
};

// Removes a text from the tasks of a model. Rows and columns that hold one of its SecretPieces go,
// and a task whose name holds one is renamed. Those tasks are learned again, and then the tasks
// that borrowed from them. If this is interrupted, calling it again finishes the work.
//
// Freed pages of the catalogue still hold the old values: the caller must compact the model.
Forgotten forget(const std::filesystem::path& model, std::string_view text);

}  // namespace catena::tasks
