file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_in_program STATIC ${sources})
target_link_libraries(gtally_in_program PUBLIC gtally_records)
