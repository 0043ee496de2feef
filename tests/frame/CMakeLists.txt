gtally_add_suite(frame
  SOURCES suite.c frames.c allocations.c cpu.c statistics.c gpu_fixture.c gpu.c reruns.c
    secondaries.c spans.c devices.c streamed.c any_order.c unlinked.c newest.c runs.c
  LIBRARIES test_host test_simulated gputally)

# The profiler's and the sessions' own code, compiled again under ThreadSanitizer.
set(vulkan ${PROJECT_SOURCE_DIR}/framework/vulkan)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  ${vulkan}/frame_profiler/*.c ${vulkan}/queries/*.c ${vulkan}/session/*.c)
gtally_add_suite(frame-races SOURCES races.c frames.c ${sources} LIBRARIES test_host gtally_run)
if(NOT GTALLY_SANITIZE) # otherwise it takes the tree's sanitizer, which may exclude this one
  target_compile_options(test-frame-races PRIVATE -O1 -fsanitize=thread)
  target_link_options(test-frame-races PRIVATE -fsanitize=thread)
endif()

add_executable(zoned-work zoned_work.c)
target_link_libraries(zoned-work PRIVATE test_host gputally)
add_dependencies(test-frame zoned-work plugin-metronome)

# The suite compiles these; this target tells clang-tidy how.
add_library(unlinked-zones OBJECT EXCLUDE_FROM_ALL unlinked/main.c unlinked/work.c)
target_compile_definitions(unlinked-zones PRIVATE GTALLY_DLOPEN)
target_link_libraries(unlinked-zones PRIVATE test_host gputally)
