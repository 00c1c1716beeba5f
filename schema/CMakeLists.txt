find_package(CapnProto REQUIRED)

file(GLOB schemas CONFIGURE_DEPENDS *.capnp)
capnp_generate_cpp(sources headers ${schemas})
add_library(catena_schema STATIC ${sources})
target_include_directories(catena_schema SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
target_link_libraries(catena_schema PUBLIC CapnProto::capnp)
target_compile_options(catena_schema PRIVATE "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/capnp_prelude.h")
