pkg_check_modules(store_libraries REQUIRED IMPORTED_TARGET lmdb libxxhash libzstd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(catena_store STATIC ${sources} ../cmake/precompiled.cpp)
target_include_directories(catena_store PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(catena_store
  PUBLIC catena_schema Threads::Threads PkgConfig::store_libraries)
target_precompile_headers(catena_store PRIVATE ${precompiled})
