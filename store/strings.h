#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace catena {

// The items as std::format prints them, with `between` between each two.
template <std::ranges::input_range Items>
std::string joined(Items&& items, std::string_view between = ", ") {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text += std::format("{}{}", before, item);
    before = between;
  }
  return text;
}

}  // namespace catena
