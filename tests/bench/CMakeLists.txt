add_executable(plain_train plain_train.cpp ../support/plain_learner.cpp)
target_link_libraries(plain_train PRIVATE catena_engine)
add_executable(count_bytes count_bytes.cpp)
target_link_libraries(count_bytes PRIVATE catena_engine)
