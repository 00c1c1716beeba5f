# Not sanitized: it is loaded ahead of the sanitizers' runtime.
add_library(catena_faults MODULE interposer.cpp)
target_include_directories(catena_faults PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(catena_faults PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(catena_faults PRIVATE -fno-sanitize=all)

add_executable(store_driver store_driver.cpp)
target_link_libraries(store_driver PRIVATE test_support)

target_compile_definitions(test_support PUBLIC
  CATENA_FAULTS="$<TARGET_FILE:catena_faults>" CATENA_STORE_DRIVER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/store_driver")
add_dependencies(catena_tests catena_faults store_driver)
