find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS workload/*.c)
add_executable(known-contents ${sources})
target_link_libraries(known-contents PRIVATE work_vulkan)
gtally_embed_shaders(known-contents workload/shaders/bindings.comp workload/shaders/mesh.vert)

# Like those, but under a name of its own and with options, such as for debug information.
function(embed_as shader name)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/known-contents-shaders/${name}.h)
  string(MAKE_C_IDENTIFIER ${name} symbol)
  add_custom_command(OUTPUT ${header} DEPENDS workload/shaders/${shader} VERBATIM
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/workload/shaders
    COMMAND ${GLSLANG} --quiet -V ${ARGN} --vn ${symbol} -o ${header} ${shader})
  target_sources(known-contents PRIVATE ${header})
endfunction()
embed_as(../../../../workloads/shaders/cover.vert whole.vert) # work_vulkan has cover_vert
embed_as(add.frag add.frag -g)
embed_as(loop.comp loop.comp -g)
embed_as(loop.comp modern_loop.comp -gVS --target-env vulkan1.2)

add_library(test_inspection STATIC support.c)
target_link_libraries(test_inspection PUBLIC test_analysis PNG::PNG m)

gtally_add_suite(resources SOURCES resources.c LIBRARIES test_inspection)
gtally_add_suite(dumps SOURCES dumps.c LIBRARIES test_inspection)
gtally_add_suite(blocks SOURCES blocks.c LIBRARIES test_inspection)
gtally_add_suite(inspection SOURCES api.c bad_input.c programs.c ../programs/display.c LIBRARIES test_inspection gputally)
