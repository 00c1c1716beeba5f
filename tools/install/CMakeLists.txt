include(CMakePackageConfigHelpers)

# The prefix is chosen when installing, so no folder may depend on it.
set(documents share/doc/catena)
set(package_files lib/cmake/Catena)

# Each tool writes its own man page and completions, from the options that it declares.
get_target_property(tools tools MANUALLY_ADDED_DEPENDENCIES)
foreach(tool ${tools})
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${tool})
  add_custom_command(OUTPUT ${out}.1.gz ${out}.bash ${out}.zsh
    COMMAND ${tool} --generate man > ${out}.1
    COMMAND gzip -9nf ${out}.1
    COMMAND ${tool} --generate bash > ${out}.bash
    COMMAND ${tool} --generate zsh > ${out}.zsh
    DEPENDS ${tool})
  list(APPEND pages ${out}.1.gz)
  install(FILES ${out}.bash DESTINATION share/bash-completion/completions RENAME ${tool})
  install(FILES ${out}.zsh DESTINATION share/zsh/vendor-completions RENAME _${tool})
endforeach()
add_custom_target(installable ALL DEPENDS ${pages})
add_dependencies(installable catena)

install(TARGETS ${tools} DESTINATION bin)
install(FILES ${pages} DESTINATION share/man/man1)

install(TARGETS catena EXPORT Catena
  LIBRARY DESTINATION lib PUBLIC_HEADER DESTINATION include INCLUDES DESTINATION include)
install(EXPORT Catena NAMESPACE Catena:: FILE CatenaConfig.cmake DESTINATION ${package_files})
write_basic_package_version_file(CatenaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/CatenaConfigVersion.cmake DESTINATION ${package_files})

file(GLOB pages_on_top CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md)
install(FILES ${pages_on_top} DESTINATION ${documents})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ../library/example DESTINATION ${documents})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME catena)
# Debian's format demands an address. The project has none, so the default is a reserved one.
set(CPACK_PACKAGE_CONTACT "The Catena authors <noreply@catena.invalid>"
  CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION "\
Catena learns a vocabulary and a graph of predictions from any text, and
segments, completes, fills gaps and scores with them. It also keeps classifiers
that learn from the ones before them.

This package has the tools, the C++ library and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# Debian's policy wants a changelog in its own format, and ldconfig run for the library.
set(debian ${CMAKE_CURRENT_BINARY_DIR}/debian)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${debian}/changelog "catena (${PROJECT_VERSION}) unstable; urgency=medium

  * See CHANGELOG.md.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
execute_process(COMMAND gzip -9nf ${debian}/changelog COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${debian}/changelog.gz DESTINATION ${documents})
file(WRITE ${debian}/triggers "activate-noawait ldconfig\n")
file(CHMOD ${debian}/triggers PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${debian}/triggers)

if(TARGET cattrain-mpi)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
endif()
include(CPack)
