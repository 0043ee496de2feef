gtally_add_suite(thread-traces SOURCES suite.c recordings.c decoding.c routes.c
  LIBRARIES test_amd amd-common)
set_tests_properties(thread-traces PROPERTIES RESOURCE_LOCK radv-captures)
