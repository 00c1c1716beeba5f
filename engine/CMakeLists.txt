pkg_check_modules(engine_libraries REQUIRED IMPORTED_TARGET
  expat icu-uc libarchive libhwy libxml-2.0 RapidJSON zlib)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

# A tool takes only the objects that it uses, and so loads only their shared libraries.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(catena_engine STATIC ${sources})
target_link_libraries(catena_engine
  PUBLIC catena_store PkgConfig::engine_libraries PRIVATE Eigen3::Eigen ${CSV_LIBRARY})
target_precompile_headers(catena_engine REUSE_FROM catena_store)
# RapidJSON 1.1 measures the room in its empty stack by adding to a null pointer.
set_source_files_properties(input/json.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
