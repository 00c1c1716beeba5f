set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python to build the module for")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# python/ in the build folder is the whole package, ready for PYTHONPATH or for a wheel.
set(package ${PROJECT_BINARY_DIR}/python/catena)
Python_add_library(catena_native MODULE WITH_SOABI module.cpp fitted.cpp)
target_compile_definitions(catena_native PRIVATE CATENA_VERSION="${PROJECT_VERSION}")
target_link_libraries(catena_native PRIVATE catena_jobs pybind11::headers)
target_link_options(catena_native PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections -s)
set_target_properties(catena_native PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)

add_custom_target(python
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/catena ${package})
add_dependencies(python catena_native)
