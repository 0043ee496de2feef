file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_layer(VkLayer_gputally ${sources})
target_link_libraries(VkLayer_gputally PRIVATE gtally_shader)

# One manifest is where the loader looks by itself. The command points it to the other, so that it
# shows a program nothing else of the prefix.
function(gtally_add_manifest folder library_folder)
  set(manifest ${PROJECT_BINARY_DIR}/${folder}/implicit_layer.d/gputally.json)
  configure_file(manifest.json.in ${manifest} @ONLY)
  install(FILES ${manifest} DESTINATION ${folder}/implicit_layer.d)
endfunction()
gtally_add_manifest(share/vulkan ../../../lib)
gtally_add_manifest(share/gputally/vulkan ../../../../lib)
