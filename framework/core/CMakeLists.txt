file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_core STATIC ${sources})
target_link_libraries(gtally_core PUBLIC gtally_util PRIVATE ${INIH_ARCHIVE})
gtally_publish(gtally_core)
