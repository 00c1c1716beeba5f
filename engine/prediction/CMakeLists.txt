pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc)
catena_engine_part(prediction catena_model PkgConfig::icu)
