add_executable(read_input read_input.cpp)
target_link_libraries(read_input PRIVATE catena_cli)
