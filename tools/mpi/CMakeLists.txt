# Built if OpenMPI is there, unless -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON.
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_FOUND)
  return()
endif()

add_executable(cattrain-mpi main.cpp)
target_compile_definitions(cattrain-mpi PRIVATE OMPI_SKIP_MPICXX)
target_link_libraries(cattrain-mpi PRIVATE catena_cli MPI::MPI_C)
target_compile_options(cattrain-mpi PRIVATE -fPIC)
target_precompile_headers(cattrain-mpi REUSE_FROM catena_cli)
add_dependencies(tools cattrain-mpi)
