file(GLOB sources CONFIGURE_DEPENDS *.c)
gtally_add_plugin(vulkan SOURCES ${sources})
target_link_libraries(plugin-vulkan PRIVATE Threads::Threads)
add_subdirectory(shader)
