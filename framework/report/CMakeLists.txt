pkg_check_modules(SMARTCOLS REQUIRED IMPORTED_TARGET smartcols)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_report STATIC ${sources})
target_link_libraries(gtally_report PUBLIC gtally_run gtally_shader PRIVATE PkgConfig::SMARTCOLS)
add_subdirectory(html)
