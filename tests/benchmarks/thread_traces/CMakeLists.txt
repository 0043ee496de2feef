add_executable(bench-thread-traces main.c)
target_link_libraries(bench-thread-traces PRIVATE amd-common)
