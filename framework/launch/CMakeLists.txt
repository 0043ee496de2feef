file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_launch STATIC ${sources})
target_link_libraries(gtally_launch PUBLIC gtally_run)
