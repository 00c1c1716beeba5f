# libFuzzer comes with Clang, so `make fuzz-import` has a build of its own.
add_executable(import_fuzzer fuzz_import.cpp)
target_link_libraries(import_fuzzer PRIVATE catena_engine)
target_link_options(import_fuzzer PRIVATE -fsanitize=fuzzer)
