file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_records STATIC ${sources})
target_link_libraries(gtally_records PUBLIC gtally_core)
