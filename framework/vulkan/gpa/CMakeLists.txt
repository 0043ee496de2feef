# It needs no other file of ours, so that a copy works beside a program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(GPUPerfAPIVK SHARED ${sources})
target_compile_definitions(GPUPerfAPIVK PRIVATE VK_NO_PROTOTYPES)
target_link_libraries(GPUPerfAPIVK PRIVATE gtally_session ${CMAKE_DL_LIBS})
gtally_limit_exports(GPUPerfAPIVK ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# Plugins share their symbols' names, so each becomes one object that shows only its renamed entry.
file(GLOB generations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugins/amd/*/generation.c)
list(TRANSFORM generations REPLACE ".*/([^/]+)/generation\\.c$" "amd-\\1")
set(entries "")
foreach(plugin IN LISTS generations ITEMS vulkan)
  string(MAKE_C_IDENTIFIER ${plugin} name)
  set(parts $<TARGET_OBJECTS:plugin-${plugin}>)
  if(plugin IN_LIST generations)
    list(APPEND parts $<TARGET_FILE:amd-common>)
  endif()
  add_custom_command(OUTPUT ${name}.o DEPENDS ${parts} VERBATIM COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_LINKER} -r -o ${name}.o ${parts}
    COMMAND ${CMAKE_OBJCOPY} --strip-debug --redefine-sym gtally_plugin_entry=gpa_plugin_${name}
      ${name}.o
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol gpa_plugin_${name} ${name}.o)
  target_sources(GPUPerfAPIVK PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_dependencies(GPUPerfAPIVK plugin-${plugin})
  string(APPEND entries "X(${name}) ")
endforeach()
set_source_files_properties(plugins.c PROPERTIES COMPILE_DEFINITIONS "GPA_PLUGINS=${entries}")

# In a folder of its own, so that it replaces AMD's library only where the user asks.
set_target_properties(GPUPerfAPIVK PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally/gpa)
install(TARGETS GPUPerfAPIVK DESTINATION lib/gputally/gpa)
