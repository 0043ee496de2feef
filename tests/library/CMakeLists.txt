# It links the shared library, so it sees no more than a host program does.
gtally_add_suite(library SOURCES suite.c saving.c reading.c checking.c
  LIBRARIES test_host test_simulated gputally)

add_executable(cpu-zones cpu_zones.c)
target_link_libraries(cpu-zones PRIVATE gputally)
add_dependencies(test-library cpu-zones zoned-work plugin-metronome)
