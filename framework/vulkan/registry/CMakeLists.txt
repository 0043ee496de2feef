file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_registry STATIC ${sources})
target_link_libraries(gtally_registry PUBLIC gtally_headers)
