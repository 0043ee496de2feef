add_library(test_host STATIC host.c)
target_link_libraries(test_host PUBLIC gtally_headers work_vulkan test_support)
add_dependencies(test_host plugin-vulkan)

gtally_add_suite(session
  SOURCES suite.c recording.c known_answers.c secondaries.c misuse.c
          simulated.c installed.c
  LIBRARIES test_host test_simulated gputally)

# The suite builds the examples against an installation. This holds them to our warnings too.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/host/*.c)
add_library(host-examples OBJECT ${examples})
target_link_libraries(host-examples PRIVATE gputally)
