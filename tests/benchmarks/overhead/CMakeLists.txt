add_executable(bench-overhead main.c contest.c gpu_time.c recording.c frame.c scale.c)
target_link_libraries(bench-overhead PRIVATE work_vulkan)
configure_file(overhead.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/overhead.sh COPYONLY)
