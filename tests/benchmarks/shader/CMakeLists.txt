add_executable(bench-shader main.c)
target_link_libraries(bench-shader PRIVATE gtally_report)
configure_file(long-shader.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/long-shader.sh COPYONLY)
