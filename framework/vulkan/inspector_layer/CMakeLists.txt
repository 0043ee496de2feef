file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_layer(VkLayer_gputally_inspector ${sources})

set(folder share/gputally/vulkan/explicit_layer.d)
configure_file(manifest.json ${PROJECT_BINARY_DIR}/${folder}/inspector.json COPYONLY)
install(FILES manifest.json DESTINATION ${folder} RENAME inspector.json)
