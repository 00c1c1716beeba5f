find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp charts/*.cpp)
add_library(catena_cli STATIC ${sources})
set_target_properties(catena_cli PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(catena_cli PUBLIC CATENA_VERSION="${PROJECT_VERSION}")
target_link_libraries(catena_cli PUBLIC catena_engine CLI11::CLI11 nlohmann_json::nlohmann_json)
# The tools only parse and print; the engine does the work.
target_compile_options(catena_cli PUBLIC -O1)
# Not CLI11, whose inline functions would then be instantiated in every file.
target_precompile_headers(catena_cli PRIVATE ${precompiled} <nlohmann/json.hpp>)

# Each folder cat* is one tool.
add_custom_target(tools)
file(GLOB mains CONFIGURE_DEPENDS cat*/main.cpp)
foreach(main ${mains})
  cmake_path(GET main PARENT_PATH folder)
  cmake_path(GET folder FILENAME tool)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${tool} ${sources})
  target_link_libraries(${tool} PRIVATE catena_cli)
  target_compile_options(${tool} PRIVATE -fPIC)  # as the precompiled header was
  target_precompile_headers(${tool} REUSE_FROM catena_cli)
  add_dependencies(tools ${tool})
endforeach()
add_subdirectory(mpi)
add_subdirectory(catserve)
