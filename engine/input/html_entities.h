#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace catena {

// The character that HTML 4 gives to an entity such as "eacute". XML's own five are not among them.
std::optional<uint32_t> html_entity(std::string_view name);

}  // namespace catena
