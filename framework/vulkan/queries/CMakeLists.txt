file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_queries STATIC ${sources})
target_link_libraries(gtally_queries PUBLIC gtally_core)
gtally_publish(gtally_queries)
