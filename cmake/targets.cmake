# Adds every folder under `parent` that has a CMakeLists.txt.
function(gtally_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Makes a shared object export only what a version script lists.
function(gtally_limit_exports target script)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  if(NOT GTALLY_SANITIZE) # clang leaves the sanitizers' symbols for the program to define
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

# A plugin sees abi/ and nothing else of ours. With OUTPUT_DIRECTORY it is for tests: built there,
# and not installed. EXPORTS are the entry points of the API whose events it brings.
function(gtally_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OUTPUT_DIRECTORY "SOURCES;EXPORTS")
  set(target plugin-${name})
  add_library(${target} MODULE ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE gtally_abi)
  set(script ${PROJECT_SOURCE_DIR}/abi/plugin.map)
  if(arg_EXPORTS)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    file(CONFIGURE OUTPUT ${script} @ONLY
      CONTENT "{ global: gtally_plugin_entry;@arg_EXPORTS@; local: *; };\n")
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
    target_link_options(${target} PRIVATE LINKER:-z,nodelete) # the sink calls it to the end
  endif()
  gtally_limit_exports(${target} ${script})
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally/plugins)
    install(TARGETS ${target} DESTINATION lib/gputally/plugins)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${arg_OUTPUT_DIRECTORY})
endfunction()

# Compiles GLSL files into headers that `target` can include: a.comp gives a.comp.h, which defines
# the array a_comp.
function(gtally_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders)
  file(MAKE_DIRECTORY ${folder})
  foreach(shader IN LISTS ARGN)
    get_filename_component(name ${shader} NAME)
    get_filename_component(source ${shader} ABSOLUTE)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    add_custom_command(OUTPUT ${folder}/${name}.h DEPENDS ${source} VERBATIM
      COMMAND ${GLSLANG} --quiet -V --vn ${symbol} -o ${folder}/${name}.h ${source})
    target_sources(${target} PRIVATE ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
