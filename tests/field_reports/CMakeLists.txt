file(GLOB workload_sources CONFIGURE_DEPENDS workload/*.c)
add_executable(field-work ${workload_sources})
target_link_libraries(field-work PRIVATE work_vulkan)

gtally_add_plugin(troubled SOURCES troubled_plugin.c
  OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/troubled-plugin)

file(GLOB tests CONFIGURE_DEPENDS *.c)
list(FILTER tests EXCLUDE REGEX "_plugin\\.c$")
gtally_add_suite(field-reports SOURCES ${tests} LIBRARIES test_simulated)
add_dependencies(test-field-reports field-work plugin-troubled)
