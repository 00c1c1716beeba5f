cmake_minimum_required(VERSION 3.16)
project(Example LANGUAGES CXX)

find_package(Catena 0.1 REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE Catena::catena)
