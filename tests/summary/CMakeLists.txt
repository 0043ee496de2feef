gtally_add_suite(summary SOURCES summary.c LIBRARIES test_made_run)

add_executable(calls-work calls_work.c)
target_link_libraries(calls-work PRIVATE work_vulkan)
gtally_add_suite(layer-calls
  SOURCES calls.c ${PROJECT_SOURCE_DIR}/framework/vulkan/profiler_layer/calls/log.c
  LIBRARIES test_known_answers gtally_records)
