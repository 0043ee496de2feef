file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_event_sink STATIC ${sources})
target_link_libraries(gtally_event_sink PUBLIC gtally_in_program)
