add_library(test_direct STATIC use.c)
target_link_libraries(test_direct PUBLIC test_radv)

gtally_add_suite(direct-values SOURCES values.c vectors.c LIBRARIES test_direct)
gtally_add_suite(direct-packets SOURCES packets.c LIBRARIES test_direct)
gtally_add_suite(direct-safety SOURCES safety.c LIBRARIES test_direct)

add_executable(direct-work work.c)
target_link_libraries(direct-work PRIVATE work_vulkan)

# Its tests use RADV in their own process, so direct-safety starts it through with-radv.
add_executable(direct-hosts hosts.c ../session/recording.c ../support/main.c)
target_link_libraries(direct-hosts PRIVATE test_direct test_host test_simulated test_gpa_client
  gputally)
add_dependencies(test-direct-safety direct-work direct-hosts)
