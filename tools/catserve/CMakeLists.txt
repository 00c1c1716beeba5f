# The web page goes into the server, a string for each file.
file(GLOB files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} array)
  string(APPEND arrays "constexpr unsigned char ${array}[] = {\n#embed \"${file}\"\n};\n")
  string(APPEND entries "{\"${name}\", {reinterpret_cast<const char*>(${array}), sizeof ${array}}},\n")
endforeach()
file(CONFIGURE OUTPUT page.cpp @ONLY CONTENT [[
#include "tools/catserve/page.h"
@arrays@
const std::map<std::string_view, std::string_view>& catena::page_files() {
  static const std::map<std::string_view, std::string_view> files = {@entries@};
  return files;
}
]])

pkg_check_modules(http REQUIRED IMPORTED_TARGET cpp-httplib libcrypto)
target_sources(catserve PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
target_link_libraries(catserve PRIVATE PkgConfig::http)
add_dependencies(catinspect catserve)  # for --serve
