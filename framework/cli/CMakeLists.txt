file(GLOB sources CONFIGURE_DEPENDS *.c common/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(gtally_cli STATIC ${sources})
target_link_libraries(gtally_cli PUBLIC
  gtally_agent
  gtally_derive
  gtally_inspect
  gtally_experiment
  gtally_monitor
  gtally_report
  gtally_plugin_check
  gtally_selftest
)

add_executable(gputally-command main.c)
set_target_properties(gputally-command PROPERTIES OUTPUT_NAME gputally)
target_link_libraries(gputally-command PRIVATE gtally_cli)
install(TARGETS gputally-command DESTINATION bin)
