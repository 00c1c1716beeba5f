#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace catena::tasks {

// The model's categories that are worth having as features of these texts: those of four bytes or
// more that occur, at any position, in two texts or more.
std::vector<std::string> categories_in(const std::filesystem::path& model,
                                       std::span<const std::string> texts);

}  // namespace catena::tasks
