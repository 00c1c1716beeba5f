# The public API. Its users need none of the engine's headers or libraries.
add_library(catena SHARED catena.cpp)
target_include_directories(catena PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(catena INTERFACE cxx_std_17)
target_link_libraries(catena PRIVATE catena_engine)
target_compile_options(catena PRIVATE -O1)
target_link_options(catena PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(catena PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  PUBLIC_HEADER ${CMAKE_CURRENT_SOURCE_DIR}/include/catena.h)
