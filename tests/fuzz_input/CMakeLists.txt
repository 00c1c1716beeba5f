# libFuzzer comes with Clang, so `make fuzz-input` has a build of its own.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(fuzz_input fuzz_input.cpp)
  target_link_libraries(fuzz_input PRIVATE catena_input)
  target_link_options(fuzz_input PRIVATE -fsanitize=fuzzer)
endif()
