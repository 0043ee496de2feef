add_executable(bench-profiler main.c cpu_zones.c gpu_zones.c)
target_link_libraries(bench-profiler PRIVATE gputally gtally_headers work_vulkan)
