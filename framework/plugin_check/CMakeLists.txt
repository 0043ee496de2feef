pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_plugin_check STATIC ${sources})
target_link_libraries(gtally_plugin_check PUBLIC gtally_launch PRIVATE PkgConfig::LIBELF)
