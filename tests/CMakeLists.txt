find_package(Catch2 REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_compile_definitions(test_support PUBLIC
  CATENA_BIN_DIR="${PROJECT_BINARY_DIR}/bin" CATENA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PRIVATE -O1)
target_precompile_headers(test_support PRIVATE ${precompiled} <nlohmann/json.hpp>)
target_link_libraries(test_support PUBLIC catena_engine nlohmann_json::nlohmann_json)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(catena_tests main.cpp ${sources})
target_compile_options(catena_tests PRIVATE -O0)
target_precompile_headers(catena_tests PRIVATE
  ${precompiled} <catch2/catch.hpp> <fstream> <nlohmann/json.hpp> <random>)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(catena_tests PRIVATE test_support Catch2::Catch2)
add_dependencies(catena_tests tools)

# Benchmarks, soak runs and fuzzers bring their own targets, which `make test` does not build.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM parts ${CMAKE_CURRENT_LIST_FILE})
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
