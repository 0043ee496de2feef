file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_layer_kit STATIC ${sources})
target_compile_definitions(gtally_layer_kit PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(gtally_layer_kit PUBLIC gtally_core)
