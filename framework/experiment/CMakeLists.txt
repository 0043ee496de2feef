file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_experiment STATIC ${sources})
target_link_libraries(gtally_experiment PUBLIC gtally_launch gtally_report PRIVATE gtally_shader)
