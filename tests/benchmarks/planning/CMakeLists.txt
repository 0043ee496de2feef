add_executable(bench-planning main.c)
target_link_libraries(bench-planning PRIVATE gputally)
add_dependencies(bench-planning amd-plugins)
