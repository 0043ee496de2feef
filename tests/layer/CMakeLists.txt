add_library(test_known_answers STATIC known_answers.c)
target_link_libraries(test_known_answers PUBLIC test_support)

gtally_add_suite(layer-events SOURCES events.c LIBRARIES test_known_answers test_simulated)
gtally_add_suite(layer-groups SOURCES groups.c LIBRARIES test_known_answers)
gtally_add_suite(layer-processes SOURCES processes.c LIBRARIES test_known_answers)
gtally_add_suite(layer-sharing SOURCES sharing.c LIBRARIES test_known_answers test_simulated)
gtally_add_suite(layer-whole-passes SOURCES whole_passes.c
  LIBRARIES test_known_answers test_simulated)
gtally_add_suite(layer-timing SOURCES timing.c LIBRARIES test_known_answers test_simulated)
gtally_add_suite(layer-windows SOURCES windows.c LIBRARIES test_known_answers)

add_executable(newer-work newer_work.c)
target_link_libraries(newer-work PRIVATE work_vulkan)
gtally_add_suite(layer-registry SOURCES registry.c LIBRARIES test_known_answers test_simulated)

add_executable(transfers-work transfers_work.c)
target_link_libraries(transfers-work PRIVATE work_vulkan)
gtally_add_suite(layer-direct-counts SOURCES direct_counts.c LIBRARIES test_known_answers)

file(GLOB sources CONFIGURE_DEPENDS current/*.c)
add_executable(current-work ${sources})
target_link_libraries(current-work PRIVATE work_vulkan)
gtally_add_suite(layer-current SOURCES current.c LIBRARIES test_known_answers)
gtally_add_suite(layer-driver-rules SOURCES driver_rules.c
  LIBRARIES test_known_answers test_simulated)
