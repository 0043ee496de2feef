file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_layer(VkLayer_gputally ${sources})

# One file for all APIs, so that a process has one record file. The 32-bit layer has no sink.
target_link_libraries(VkLayer_gputally PRIVATE gtally_event_sink)
target_link_options(VkLayer_gputally PRIVATE LINKER:--undefined=gtally_event_sink_1)

# One manifest is where the loader looks by itself. The command points it to the other, so that it
# shows a program nothing else of the prefix. That one has its own name and switch: a loader keeps
# only one layer of a name, which could be that of another installation and version.
function(gtally_add_manifest folder library_folder name switch)
  set(manifest ${PROJECT_BINARY_DIR}/${folder}/implicit_layer.d/gputally${suffix}.json)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/manifest.json.in ${manifest} @ONLY)
  install(FILES ${manifest} DESTINATION ${folder}/implicit_layer.d)
endfunction()

# Both, for the library of that many `bits` in `libraries`. Their names end in `suffix`.
function(gtally_add_profiler_manifests suffix bits libraries)
  gtally_add_manifest(share/vulkan ../../../${libraries} profiler${suffix} 1)
  gtally_add_manifest(share/gputally/vulkan ../../../../${libraries} command${suffix} command)
endfunction()
math(EXPR native_bits "8 * ${CMAKE_SIZEOF_VOID_P}")
gtally_add_profiler_manifests("" ${native_bits} lib)
