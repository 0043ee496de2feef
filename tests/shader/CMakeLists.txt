# Stands where a Mesa's RADV would, and crashes or hangs on chosen shaders.
add_library(troubled-radv MODULE troubled_radv.c)
set_target_properties(troubled-radv PROPERTIES OUTPUT_NAME vulkan_radeon
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/troubled-mesa/lib)
target_compile_definitions(troubled-radv PRIVATE
  REAL_RADV="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libvulkan_radeon.so")

gtally_add_suite(shader-occupancy SOURCES occupancy.c support.c LIBRARIES gputally)
if(TARGET nvidia_headers)
  target_sources(test-shader-occupancy PRIVATE cuda_oracle.c)
  target_link_libraries(test-shader-occupancy PRIVATE nvidia_headers)
  target_compile_definitions(test-shader-occupancy PRIVATE HAS_NVIDIA)
endif()

gtally_add_suite(shader-command
  SOURCES command_suite.c spirv.c machine_code.c bad_input.c regressions.c support.c
  LIBRARIES gputally)
add_dependencies(test-shader-command troubled-radv)

gtally_add_suite(shader-corpus SOURCES corpus.c support.c ../programs/display.c
  LIBRARIES gtally_report)

gtally_add_suite(shader-inputs SOURCES inputs.c pairing.c constants.c fossilize.c support.c
  LIBRARIES gputally)

gtally_add_suite(shader-recorded SOURCES recorded.c lines.c support.c
  LIBRARIES gputally test_simulated)
if(TARGET nvidia_headers)
  target_compile_definitions(test-shader-recorded PRIVATE HAS_NVIDIA)
endif()

gtally_add_suite(shader-decoding SOURCES decoding.c support.c LIBRARIES gtally_report)
