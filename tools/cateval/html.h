#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace catena::html {

// Any bytes as text that a page only shows, fit for an element or a quoted attribute.
std::string escaped(std::string_view text);

// Names and cells are HTML already. The first `text_columns` hold text, and the rest numbers.
std::string table(std::span<const std::string> names,
                  std::span<const std::vector<std::string>> rows, size_t text_columns = 1);

// A whole page that loads nothing and runs no script.
std::string page(std::string_view title, std::string_view body);

}  // namespace catena::html
