add_library(test_analysis STATIC support.c server.c)
target_link_libraries(test_analysis PUBLIC test_support)

gtally_add_plugin(pretend SOURCES pretend_plugin.c OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/analysis-plugins)

add_executable(newer-replayer newer_replayer.c)
target_link_libraries(newer-replayer PRIVATE work_vulkan ${CMAKE_DL_LIBS})
set_target_properties(newer-replayer PROPERTIES ENABLE_EXPORTS ON)

gtally_add_suite(captures SOURCES captures.c bad_captures.c newer_captures.c ../programs/display.c
  LIBRARIES test_analysis)
gtally_add_suite(analysis SOURCES api.c remote_commands.c LIBRARIES test_analysis gputally)
