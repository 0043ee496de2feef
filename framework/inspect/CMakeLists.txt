foreach(part c cpp hlsl msl reflect glsl core)
  find_library(SPIRV_CROSS_${part}_ARCHIVE libspirv-cross-${part}.a REQUIRED)
  list(APPEND spirv_cross ${SPIRV_CROSS_${part}_ARCHIVE})
endforeach()

# The inspecting layer: layer/ is its frame, and each other folder but host/ is one of its tools.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/inspect/host/")
add_library(VkLayer_gputally_inspector MODULE ${sources}
  ../layer/collect/label_path.c ../layer/loader/commands.c ../layer/objects/handle_map.c)
target_include_directories(VkLayer_gputally_inspector SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(VkLayer_gputally_inspector PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(VkLayer_gputally_inspector PRIVATE gtally_core ${spirv_cross} stdc++)
gtally_limit_exports(VkLayer_gputally_inspector ${CMAKE_CURRENT_SOURCE_DIR}/../layer/layer.map)
target_link_options(VkLayer_gputally_inspector PRIVATE LINKER:-z,nodelete)
install(TARGETS VkLayer_gputally_inspector DESTINATION lib)

set(folder share/gputally/vulkan/explicit_layer.d)
configure_file(manifest.json ${PROJECT_BINARY_DIR}/${folder}/inspector.json COPYONLY)
install(FILES manifest.json DESTINATION ${folder} RENAME inspector.json)

add_subdirectory(host)
