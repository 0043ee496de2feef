pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_plugin_check STATIC ${sources})
target_link_libraries(gtally_plugin_check PUBLIC gtally_launch PRIVATE PkgConfig::LIBELF)

# It links the Vulkan loader, which the command must start without.
file(GLOB sources CONFIGURE_DEPENDS ranges/*.c)
add_executable(gputally-range-check ${sources} leaks.c passes.c verdicts.c)
target_link_libraries(gputally-range-check PRIVATE gtally_queries work_vulkan)
set_target_properties(gputally-range-check PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally)
add_dependencies(gtally_plugin_check gputally-range-check)
install(TARGETS gputally-range-check DESTINATION lib/gputally)
