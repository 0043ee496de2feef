file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_spirv STATIC ${sources})
target_include_directories(gtally_spirv SYSTEM PUBLIC ${SPIRV_INCLUDE_DIR})
target_link_libraries(gtally_spirv PUBLIC gtally_util)
