file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_layer_common STATIC ${sources})
target_compile_definitions(gtally_layer_common PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(gtally_layer_common
  PUBLIC gtally_in_program gtally_queries gtally_registry gtally_spirv)
