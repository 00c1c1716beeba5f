# How every program and shared library gets its C++ runtime.
#
# GCC 16's libstdc++ is newer than the system's, so each binary carries a private, static copy.
# Debian's libraries, and programs that use ours, still load the system's, and exceptions cross
# between the two. That is safe if both share the unwinder (libgcc_s, which stays dynamic) and the
# thread's record of exceptions in flight. With a record each, std::uncaught_exceptions() drifts,
# and Cap'n Proto then logs a malformed message instead of throwing. So the two functions that
# return the record are linked against a stub that bears the system library's name, and are found in
# the real library at run time.
if(CATENA_SANITIZE)
  # The sanitizers intercept calls into a shared runtime. These builds are never installed.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${runtime} runtime)
  cmake_path(GET runtime PARENT_PATH CMAKE_BUILD_RPATH)
  return()
endif()

set(stub ${PROJECT_BINARY_DIR}/runtime_stub)
if(NOT EXISTS ${stub}.so)
  file(WRITE ${stub}.c "void __cxa_get_globals(void) {}\nvoid __cxa_get_globals_fast(void) {}\n")
  execute_process(
    COMMAND ${CMAKE_C_COMPILER} -shared -nostdlib -Wl,-soname,libstdc++.so.6 ${stub}.c -o ${stub}.so
    COMMAND_ERROR_IS_FATAL ANY)
endif()
# The stub hides the rest of the system's runtime from the linker, hence --allow-shlib-undefined.
add_link_options(-static-libstdc++ LINKER:--exclude-libs,libstdc++.a LINKER:--gc-sections
  LINKER:--allow-shlib-undefined
  "SHELL:-Wl,--push-state,--no-as-needed ${stub}.so -Wl,--pop-state")
# The system's libgcc_s is older too, and lacks arithmetic helpers that this libstdc++ calls. Linking
# libgcc.a before it leaves only the unwinder to be found there.
string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")
