file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(VkLayer_gputally MODULE ${sources})
target_include_directories(VkLayer_gputally SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(VkLayer_gputally PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(VkLayer_gputally PRIVATE gtally_core gtally_shader)
gtally_limit_exports(VkLayer_gputally ${CMAKE_CURRENT_SOURCE_DIR}/layer.map)
# The loader unloads a layer with its instance, but a process has one record file to its end.
target_link_options(VkLayer_gputally PRIVATE LINKER:-z,nodelete)
install(TARGETS VkLayer_gputally DESTINATION lib)

# One manifest is where the loader looks by itself. The command points it to the other, so that it
# shows a program nothing else of the prefix.
function(gtally_add_manifest folder library_folder)
  set(manifest ${PROJECT_BINARY_DIR}/${folder}/implicit_layer.d/gputally.json)
  configure_file(manifest.json.in ${manifest} @ONLY)
  install(FILES ${manifest} DESTINATION ${folder}/implicit_layer.d)
endfunction()
gtally_add_manifest(share/vulkan ../../../lib)
gtally_add_manifest(share/gputally/vulkan ../../../../lib)
