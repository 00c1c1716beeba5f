#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace catena::html {

// Names and cells are HTML already. The first `text_columns` hold text, and the rest numbers.
std::string table(std::span<const std::string> names,
                  std::span<const std::vector<std::string>> rows, size_t text_columns = 1);

// A whole page that loads nothing and runs no script.
std::string page(std::string_view title, std::string_view body);

}  // namespace catena::html
