file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_compare STATIC ${sources})
target_link_libraries(gtally_compare PUBLIC gtally_run gtally_print)
