# run.sh turns this on. Any other build compiles the harnesses, so that they stay in step.
option(GTALLY_FUZZ "Link the fuzz harnesses with clang's libFuzzer" OFF)

add_library(test_fuzz STATIC harness.c)
target_link_libraries(test_fuzz PUBLIC gtally_core)
add_dependencies(test_fuzz plugin-toy)

add_library(test_fuzz_decoding STATIC decoding.c)
target_link_libraries(test_fuzz_decoding PUBLIC gtally_shader)
add_dependencies(test_fuzz_decoding amd-plugins plugin-vulkan)

# NAME.c gives the program fuzz-NAME.
function(gtally_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;INCLUDES")
  if(GTALLY_FUZZ)
    add_executable(fuzz-${name} ${name}.c ${arg_SOURCES})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT ${name}.c)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE test_fuzz ${arg_LIBRARIES})
  target_include_directories(fuzz-${name} PRIVATE ${arg_INCLUDES})
endfunction()

set(amd ${PROJECT_SOURCE_DIR}/plugins/amd)
gtally_add_fuzzer(formula)
gtally_add_fuzzer(ini LIBRARIES gtally_report)
gtally_add_fuzzer(plan)
gtally_add_fuzzer(raw_csv LIBRARIES gtally_analysis)
gtally_add_fuzzer(records LIBRARIES gtally_report)
gtally_add_fuzzer(gpu_metrics INCLUDES ${amd}/telemetry
  SOURCES ${amd}/telemetry/probes/gpu_metrics.c ${amd}/telemetry/card.c)
gtally_add_fuzzer(rgp INCLUDES ${amd} SOURCES ${amd}/common/rgp/file.c)
gtally_add_fuzzer(options LIBRARIES gtally_inspect)
gtally_add_fuzzer(capture LIBRARIES gtally_analysis)
gtally_add_fuzzer(disassembly LIBRARIES test_fuzz_decoding)
gtally_add_fuzzer(spirv LIBRARIES test_fuzz_decoding)
