gtally_add_suite(frame
  SOURCES suite.c frames.c allocations.c test_cpu.c test_statistics.c test_gpu.c test_runs.c
  LIBRARIES test_host test_simulated gputally)

# The profiler's and the sessions' own code, compiled again under ThreadSanitizer.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/framework/frame/*.c ${PROJECT_SOURCE_DIR}/framework/core/session/*.c)
gtally_add_suite(frame-races SOURCES races.c frames.c ${sources} LIBRARIES test_host gtally_run)
target_include_directories(test-frame-races SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(NOT GTALLY_SANITIZE) # otherwise it takes the tree's sanitizer, which may exclude this one
  target_compile_options(test-frame-races PRIVATE -O1 -fsanitize=thread)
  target_link_options(test-frame-races PRIVATE -fsanitize=thread)
endif()

add_executable(zoned-work zoned_work.c)
target_link_libraries(zoned-work PRIVATE test_host gputally)
add_dependencies(test-frame zoned-work)
