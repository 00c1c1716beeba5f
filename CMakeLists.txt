cmake_minimum_required(VERSION 3.25)
project(Catena VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Knowledge store that learns for life from raw text")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(CATENA_TESTS "Build the tests and benchmarks" ON)
option(CATENA_SANITIZE "Build with ASan and UBSan" OFF)

# Fused multiply-adds would make a model depend on the processor that trained it.
add_compile_options(-Wall -Wextra -ffp-contract=off)
add_link_options(LINKER:--as-needed)
if(CATENA_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# These also go into the shared library and the Python module. Hidden symbols keep calls direct.
block()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  add_subdirectory(schema)
  add_subdirectory(store)
  add_subdirectory(engine)
endblock()
add_subdirectory(tools)
add_subdirectory(tools/library)
add_subdirectory(tools/python)
add_subdirectory(tools/install)
if(CATENA_TESTS)
  add_subdirectory(tests)
endif()
