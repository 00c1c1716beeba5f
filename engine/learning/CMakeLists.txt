find_package(hwy REQUIRED)
catena_engine_part(learning catena_model catena_prediction hwy::hwy)
