file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_report STATIC ${sources})
target_link_libraries(gtally_report PUBLIC gtally_compare gtally_shader)
add_subdirectory(html)
