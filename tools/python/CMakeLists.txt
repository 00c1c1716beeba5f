set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python to build the module for")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)  # its own search uses modules that CMake 4 has dropped
find_package(pybind11 2.10 CONFIG REQUIRED)

# python/ in the build folder is the whole package, ready for PYTHONPATH or for a wheel.
set(package ${PROJECT_BINARY_DIR}/python/catena)
Python_add_library(catena_native MODULE WITH_SOABI module.cpp fitted.cpp)
target_link_libraries(catena_native PRIVATE catena_cli pybind11::headers)
target_precompile_headers(catena_native REUSE_FROM catena_cli)
target_link_options(catena_native PRIVATE LINKER:--exclude-libs,ALL -s)
set_target_properties(catena_native PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)

add_custom_target(python
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/catena ${package})
add_dependencies(python catena_native)
