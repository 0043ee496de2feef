# It links the shared library, so it sees no more than a host program does.
gtally_add_suite(library SOURCES suite.c saving.c reading.c checking.c
  LIBRARIES test_host test_simulated gputally)
add_dependencies(test-library zoned-work plugin-metronome)
