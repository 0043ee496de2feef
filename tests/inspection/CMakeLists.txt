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
set(inspector ${PROJECT_SOURCE_DIR}/framework/vulkan/inspector_layer)
gtally_add_suite(blocks-newer-spirv LIBRARIES gtally_layer_common
  SOURCES newer_spirv.c ${inspector}/blocks/instrument.c ${inspector}/spirv.c)
gtally_add_suite(inspection SOURCES api.c bad_input.c programs.c ../programs/display.c LIBRARIES test_inspection gputally)
gtally_add_suite(inspection-current SOURCES current.c LIBRARIES test_inspection)

# This program needs newer headers than Debian 12's. Without them its suite is skipped.
set(NEW_MESA "" CACHE PATH "A folder made by setup/unpack-mesa.sh")
if(DEFINED ENV{GTALLY_TEST_NEW_MESA})
  set_property(CACHE NEW_MESA PROPERTY VALUE $ENV{GTALLY_TEST_NEW_MESA})
endif()
if(NEW_MESA)
  file(GLOB sources CONFIGURE_DEPENDS current_workload/*.c)
  add_executable(current-contents ${sources} workload/parts.c)
  target_include_directories(current-contents SYSTEM BEFORE PRIVATE ${NEW_MESA}/usr/include)
  target_link_libraries(current-contents PRIVATE work_vulkan)
  target_compile_definitions(current-contents PRIVATE
    SHADER_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/current-shaders")

  # FILE is the shader's name in the program. Its stage is the last part of that.
  function(compile_shader source file)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/current-shaders/${file})
    get_filename_component(stage ${file} LAST_EXT)
    string(SUBSTRING ${stage} 1 -1 stage)
    add_custom_command(OUTPUT ${output} DEPENDS current_workload/shaders/${source} VERBATIM
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/current_workload/shaders
      COMMAND ${GLSLANG} --quiet -g --target-env vulkan1.2 -S ${stage} -DSTAGE_${stage} ${ARGN}
              -o ${output} ${source})
    target_sources(current-contents PRIVATE ${output})
  endfunction()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/current-shaders)
  foreach(stage comp vert frag task mesh rgen rint rahit rchit rcall)
    compile_shader(trips.glsl trips.${stage})
  endforeach()
  compile_shader(trips.glsl twice.comp -DTWICE)
  compile_shader(trips.glsl full.comp -DFULL)
  compile_shader(trips.glsl full.frag -DFULL)
  compile_shader(trips.glsl feedback.vert -DFEEDBACK)
  compile_shader(gather.comp gather.comp)
endif()
