add_executable(bench-shader main.c)
target_link_libraries(bench-shader PRIVATE gtally_report)
