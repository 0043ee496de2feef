file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_trend STATIC ${sources})
target_link_libraries(gtally_trend PUBLIC gtally_report)
