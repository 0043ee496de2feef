pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_verify STATIC ${sources})
target_link_libraries(gtally_verify PUBLIC gtally_analysis PRIVATE PkgConfig::LIBELF)
