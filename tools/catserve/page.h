#pragma once

#include <map>
#include <string_view>

namespace catena {

// The contents of the files in page/, by name. CMake writes the definition.
const std::map<std::string_view, std::string_view>& page_files();

}  // namespace catena
