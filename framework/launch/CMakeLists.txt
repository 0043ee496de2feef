file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gtally_launch STATIC ${sources})
target_link_libraries(gtally_launch PUBLIC gtally_run)

find_library(LZ4_ARCHIVE liblz4.a REQUIRED)
target_link_libraries(gtally_launch PRIVATE ${LZ4_ARCHIVE} ${ZLIB_ARCHIVE})
add_dependencies(gtally_launch replayer-hooks)
