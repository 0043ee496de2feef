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
  gtally_trend
  gtally_sequential
)

add_executable(gputally-command main.c)
# The tarball has copies of the command's libraries there. An RPATH serves their own needs too,
# which a RUNPATH does not, and no measured program inherits it.
set_target_properties(gputally-command PROPERTIES OUTPUT_NAME gputally
  INSTALL_RPATH $ORIGIN/../lib/gputally/libraries INSTALL_RPATH_USE_LINK_PATH ON
  BUILD_WITH_INSTALL_RPATH ON)
target_link_options(gputally-command PRIVATE LINKER:--disable-new-dtags)
target_link_libraries(gputally-command PRIVATE gtally_cli)
install(TARGETS gputally-command DESTINATION bin)
