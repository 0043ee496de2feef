# A Vulkan layer. The loader unloads one with its instance, but a process keeps its files to its end.
function(gtally_add_layer target)
  add_library(${target} MODULE ${ARGN})
  target_compile_definitions(${target} PRIVATE VK_NO_PROTOTYPES)
  target_link_libraries(${target} PRIVATE gtally_layer_common)
  gtally_limit_exports(${target} ${PROJECT_SOURCE_DIR}/framework/vulkan/layer_common/layer.map)
  target_link_options(${target} PRIVATE LINKER:-z,nodelete,--undefined=gtally_layer_negotiate)
  install(TARGETS ${target} DESTINATION lib)
endfunction()

gtally_add_subdirectories(.)
