file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_layer(VkLayer_gputally_inspector ${sources})
target_link_libraries(VkLayer_gputally_inspector PRIVATE ${SPIRV_CROSS_ARCHIVES} stdc++)

set(folder share/gputally/vulkan/explicit_layer.d)
configure_file(manifest.json ${PROJECT_BINARY_DIR}/${folder}/inspector.json COPYONLY)
install(FILES manifest.json DESTINATION ${folder} RENAME inspector.json)
