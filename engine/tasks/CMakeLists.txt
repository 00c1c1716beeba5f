find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(task_libraries REQUIRED IMPORTED_TARGET libhwy icu-uc)
catena_engine_part(tasks catena_input catena_model)
target_link_libraries(catena_tasks PRIVATE Eigen3::Eigen PUBLIC PkgConfig::task_libraries)
