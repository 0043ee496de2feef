file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_selftest STATIC ${sources})
target_link_libraries(gtally_selftest PUBLIC gtally_launch)
