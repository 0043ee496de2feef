# Lets `target` include each table, a.tsv, as a.inc.
function(amd_embed_tables target)
  set(script ${PROJECT_SOURCE_DIR}/plugins/amd/embed_table.cmake)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-tables)
  foreach(table IN LISTS ARGN)
    get_filename_component(name ${table} NAME_WE)
    add_custom_command(OUTPUT ${folder}/${name}.inc DEPENDS ${table} ${script} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DINPUT=${table} -DOUTPUT=${folder}/${name}.inc -P ${script})
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS common/*.c)
file(GLOB_RECURSE tables CONFIGURE_DEPENDS common/*.tsv)
list(FILTER sources EXCLUDE REGEX "/common/entry\\.c$")
add_library(amd-common STATIC ${sources})
amd_embed_tables(amd-common ${tables})
target_include_directories(amd-common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(amd-common PRIVATE AMD_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
# Only the kernel's headers, which libdrm carries.
pkg_check_modules(LIBDRM REQUIRED libdrm)
target_include_directories(amd-common SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
target_link_libraries(amd-common PUBLIC gtally_abi Threads::Threads)

# Each folder with a generation.c is a plugin.
file(GLOB generations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */generation.c)
list(TRANSFORM generations REPLACE "/generation\\.c$" "")
add_custom_target(amd-plugins)
foreach(generation IN LISTS generations)
  set(plugin plugin-amd-${generation})
  file(GLOB tables CONFIGURE_DEPENDS ${generation}/*.tsv ${generation}/shader/*.tsv)
  gtally_add_plugin(amd-${generation} SOURCES ${generation}/generation.c ${generation}/direct.c
    ${generation}/shader/isa.c common/entry.c)
  amd_embed_tables(${plugin} ${tables})
  target_compile_definitions(${plugin} PRIVATE AMD_GENERATION="${generation}")
  target_link_libraries(${plugin} PRIVATE amd-common)
  # Five copies of the same debug information would be most of their size, and the relocations of
  # their tables' pointers a fifth of the rest.
  target_link_options(${plugin} PRIVATE $<$<NOT:$<CONFIG:Debug>>:LINKER:--strip-all>
    LINKER:-z,pack-relative-relocs)
  add_dependencies(amd-plugins ${plugin})
endforeach()
install(FILES NOTICE DESTINATION share/doc/gputally RENAME NOTICE-amd)

gtally_add_subdirectories(.)
