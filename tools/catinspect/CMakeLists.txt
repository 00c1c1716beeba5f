# The web page goes into the server, a string for each file.
file(GLOB files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} array)
  string(APPEND arrays "constexpr unsigned char ${array}[] = {\n#embed \"${file}\"\n};\n")
  string(APPEND entries "{\"${name}\", {reinterpret_cast<const char*>(${array}), sizeof ${array}}},\n")
endforeach()
file(CONFIGURE OUTPUT page.cpp @ONLY CONTENT [[
#include "tools/catinspect/server/page.h"
@arrays@
const std::map<std::string_view, std::string_view>& catena::page_files() {
  static const std::map<std::string_view, std::string_view> files = {@entries@};
  return files;
}
]])

pkg_check_modules(http REQUIRED IMPORTED_TARGET cpp-httplib libcrypto)
file(GLOB sources CONFIGURE_DEPENDS server/*.cpp)
add_library(catena_server MODULE ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
set_target_properties(catena_server PROPERTIES
  PREFIX "" OUTPUT_NAME server LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/catena)
target_link_libraries(catena_server PRIVATE catena_cli PkgConfig::http)
target_precompile_headers(catena_server REUSE_FROM catena_cli)
add_dependencies(catinspect catena_server)
install(TARGETS catena_server DESTINATION lib/catena)
