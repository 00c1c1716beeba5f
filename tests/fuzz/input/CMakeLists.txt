# libFuzzer comes with Clang, so `make fuzz-input` has a build of its own.
add_executable(input_fuzzer fuzz_input.cpp)
target_link_libraries(input_fuzzer PRIVATE catena_engine)
target_link_options(input_fuzzer PRIVATE -fsanitize=fuzzer)
