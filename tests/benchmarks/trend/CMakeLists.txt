add_executable(bench-trend main.c)
target_link_libraries(bench-trend PRIVATE test_histories)
