file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_session STATIC ${sources})
target_link_libraries(gtally_session PUBLIC gtally_queries gtally_run)
gtally_publish(gtally_session)
