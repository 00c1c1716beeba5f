# One library per job, so that a tool loads only the shared libraries it uses.
function(catena_engine_part name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(catena_${name} STATIC ${sources})
  target_link_libraries(catena_${name} PUBLIC catena_store ${ARGN})
  target_precompile_headers(catena_${name} REUSE_FROM catena_store)
  target_link_libraries(catena_engine INTERFACE catena_${name})
endfunction()

add_library(catena_engine INTERFACE)
target_link_libraries(catena_engine INTERFACE catena_store)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
