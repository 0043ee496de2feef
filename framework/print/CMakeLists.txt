pkg_check_modules(SMARTCOLS REQUIRED IMPORTED_TARGET smartcols)
find_library(UTF8PROC_ARCHIVE libutf8proc.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_print STATIC ${sources})
target_link_libraries(gtally_print PUBLIC gtally_core PRIVATE PkgConfig::SMARTCOLS ${UTF8PROC_ARCHIVE})
