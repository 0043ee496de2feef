add_executable(made-labels main.c)
target_link_libraries(made-labels PRIVATE test_made_run)
