pkg_check_modules(input_libraries REQUIRED IMPORTED_TARGET
  expat icu-uc libarchive libxml-2.0 RapidJSON zlib)
find_library(CSV_LIBRARY csv REQUIRED)

catena_engine_part(input)
target_link_libraries(catena_input PRIVATE PkgConfig::input_libraries ${CSV_LIBRARY})
# RapidJSON 1.1 measures the room in its empty stack by adding to a null pointer.
set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
