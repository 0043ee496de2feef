pkg_check_modules(SMARTCOLS REQUIRED IMPORTED_TARGET smartcols)
find_library(UTF8PROC_ARCHIVE libutf8proc.a REQUIRED)

# Apart, since the host library has it, and must need neither of those.
add_library(gtally_numbers STATIC numbers.c)
target_link_libraries(gtally_numbers PUBLIC gtally_core)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/numbers.c)
add_library(gtally_print STATIC ${sources})
target_link_libraries(gtally_print PUBLIC gtally_numbers PRIVATE PkgConfig::SMARTCOLS ${UTF8PROC_ARCHIVE})
