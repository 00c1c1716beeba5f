#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace catena {

// One spelling for the names that differ only in case, in any script, or in how they are encoded.
std::string folded_name(std::string_view name);

bool same_name(std::string_view left, std::string_view right);

// The first few of `names`, for a message.
std::string listed(const std::vector<std::string_view>& names);

}  // namespace catena
