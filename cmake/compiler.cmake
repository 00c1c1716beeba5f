# Stops with a clear message unless the compiler and its library are new enough.
# Clang serves only for the fuzzers, and must use GCC 16's library.
include(CheckCXXSourceCompiles)
check_cxx_source_compiles([[
  #include <version>
  #if _GLIBCXX_RELEASE < 16 || (defined(__clang__) && __clang_major__ < 22)
  #error
  #endif
  int main() {}
]] CATENA_COMPILER_IS_RECENT)
if(NOT CATENA_COMPILER_IS_RECENT)
  message(FATAL_ERROR
    "Catena needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
    "${CMAKE_CXX_COMPILER_VERSION}. Put GCC 16 first on PATH or name it in CXX, delete "
    "${PROJECT_BINARY_DIR}, and build again.")
endif()
