pkg_check_modules(engine_libraries REQUIRED IMPORTED_TARGET
  expat icu-uc libarchive libhwy liblzma libzstd zlib)
find_library(CSV_LIBRARY csv REQUIRED)
find_package(BZip2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

# A tool takes only the objects that it uses, and so loads only their shared libraries.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(catena_engine STATIC ${sources})
target_link_libraries(catena_engine
  PUBLIC catena_store PkgConfig::engine_libraries PRIVATE BZip2::BZip2 Eigen3::Eigen ${CSV_LIBRARY})
target_precompile_headers(catena_engine REUSE_FROM catena_store)
