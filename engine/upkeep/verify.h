#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/input/files.h"
#include "engine/model/model.h"

namespace catena {

// Throws CorruptData at the first invariant that the records, the stream or the logs break.
void check_model(const Model& model, const InputTick& on_progress = {});

// Checks the catalogue, every block's checksum and every invariant. Returns what is wrong, a
// sentence each. Throws if there is no model at the path.
std::vector<std::string> verify(const std::filesystem::path& path,
                                const InputTick& on_progress = {});

}  // namespace catena
