find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_inspect STATIC ${sources})
target_link_libraries(gtally_inspect PUBLIC gtally_launch gtally_shader PRIVATE gtally_registry PNG::PNG)
