file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_sequential STATIC ${sources})
target_link_libraries(gtally_sequential PUBLIC gtally_launch gtally_compare)
