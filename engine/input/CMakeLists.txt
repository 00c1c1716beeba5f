catena_engine_part(input)
