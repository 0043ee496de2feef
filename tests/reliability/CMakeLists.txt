gtally_add_suite(allocations
  SOURCES allocations.c failing_allocator.c LIBRARIES test_host test_toy gtally_records gtally_session)
foreach(function malloc calloc realloc reallocarray strdup strndup asprintf vasprintf free)
  target_link_options(test-allocations PRIVATE LINKER:--wrap=${function})
endforeach()

configure_file(kill-at-random.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kill-at-random COPYONLY)
gtally_add_suite(safety SOURCES safety.c LIBRARIES gtally_run)
