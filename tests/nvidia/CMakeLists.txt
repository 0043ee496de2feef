add_executable(gpu-work gpu/work.c gpu/kernels.c)
target_link_libraries(gpu-work PRIVATE work_vulkan)
gtally_embed_shaders(gpu-work gpu/kernels.comp)

gtally_add_suite(nvidia
  SOURCES suite.c stand_ins.c attaching.c declarations.c catalog.c sampling.c faults.c sensors.c statistics.c
    processes.c
  LIBRARIES test_simulated gtally_abi ${CMAKE_DL_LIBS})
gtally_add_suite(cuda
  SOURCES cuda/suite.c cuda/events.c cuda/names.c cuda/labels.c cuda/isolation.c cuda/mishaps.c
    stand_ins.c ${PROJECT_SOURCE_DIR}/plugins/nvidia/cuda/program/kernel_name.c
  LIBRARIES test_simulated gtally_abi supc++)
set(plugin_folder ${PROJECT_SOURCE_DIR}/plugins/nvidia)

# Only tests use the CUDA toolkit. The hints cover its layouts and conda's.
set(roots $ENV{CUDA_PATH} $ENV{CUDA_HOME} /usr/local/cuda)
set(folders include extras/CUPTI/include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include
  targets/sbsa-linux/include)
find_path(NVML_INCLUDE_DIR nvml.h HINTS ${roots} PATH_SUFFIXES ${folders})
find_path(CUPTI_INCLUDE_DIR cupti_pmsampling.h HINTS ${roots} PATH_SUFFIXES ${folders})
find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${roots} PATH_SUFFIXES ${folders})
find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ${roots} PATH_SUFFIXES ${folders})
if(NVML_INCLUDE_DIR AND CUPTI_INCLUDE_DIR AND CUDA_INCLUDE_DIR AND NVTX_INCLUDE_DIR)
  # Before CUDA 13.1, cupti_profiler_host.h includes <string> and uses nothing from it.
  file(CONFIGURE OUTPUT no-string/string CONTENT "")
  set(includes ${CUPTI_INCLUDE_DIR} ${NVML_INCLUDE_DIR} ${CUDA_INCLUDE_DIR} ${NVTX_INCLUDE_DIR}
    ${CMAKE_CURRENT_BINARY_DIR}/no-string)
  add_library(nvidia_headers INTERFACE)
  target_include_directories(nvidia_headers SYSTEM INTERFACE ${includes})
  # The suite compiles it; this target tells clang-tidy how.
  add_library(against-headers OBJECT EXCLUDE_FROM_ALL against_headers.c)
  target_include_directories(against-headers PRIVATE ${plugin_folder})
  target_link_libraries(against-headers PRIVATE nvidia_headers)

  find_library(CUPTI_LIBRARY libcupti.so.13
    HINTS ${CUPTI_INCLUDE_DIR}/../lib ${CUPTI_INCLUDE_DIR}/../lib64)
  file(STRINGS ${CUPTI_INCLUDE_DIR}/cupti_profiler_host.h needs_driver REGEX GetSinglePassSets)
  if(CUPTI_LIBRARY AND NOT needs_driver)
    list(JOIN includes "' -isystem '" includes)
    target_compile_definitions(test-nvidia PRIVATE
      CUPTI_LIBRARY="${CUPTI_LIBRARY}" NVIDIA_INCLUDES="-isystem '${includes}'")
    target_compile_definitions(test-cuda PRIVATE CUPTI_LIBRARY="${CUPTI_LIBRARY}")
    set(real_cupti LINKER:--no-as-needed ${CUPTI_LIBRARY})
    get_filename_component(real_cupti_folder ${CUPTI_LIBRARY} DIRECTORY)
  endif()
endif()

set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/nvidia-stand-ins)
function(add_stand_in name file_name)
  add_library(stand-in-${name} SHARED stand_in/${name}.c)
  target_include_directories(stand-in-${name} PRIVATE ${plugin_folder})
  target_compile_options(stand-in-${name} PRIVATE -Wno-unused-parameter)
  set_target_properties(stand-in-${name} PROPERTIES OUTPUT_NAME ${file_name} SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY ${folder} C_VISIBILITY_PRESET default)
  add_dependencies(test-nvidia stand-in-${name})
endfunction()
add_stand_in(cuda cuda)
add_stand_in(nvml nvidia-ml)
add_stand_in(cupti cupti)
add_stand_in(newer_cupti newer-cupti)
target_sources(stand-in-cupti PRIVATE stand_in/tracing.c)
foreach(name cupti newer_cupti)
  target_link_options(stand-in-${name} PRIVATE ${real_cupti})
  set_target_properties(stand-in-${name} PROPERTIES BUILD_RPATH "${real_cupti_folder}")
endforeach()
configure_file(stand_in/nvidia-smi.sh ${folder}/nvidia-smi COPYONLY)
add_dependencies(test-nvidia plugin-nvidia known-work)

add_executable(cuda-program stand_in/program.c)
target_include_directories(cuda-program PRIVATE ${plugin_folder})
target_compile_options(cuda-program PRIVATE -Wno-unused-parameter)
target_link_libraries(cuda-program PRIVATE stand-in-cuda stand-in-cupti)
target_link_options(cuda-program PRIVATE LINKER:--allow-shlib-undefined)
target_include_directories(test-cuda PRIVATE ${plugin_folder})
add_dependencies(test-cuda plugin-cuda plugin-nvidia cuda-program stand-in-nvml)
if(TARGET nvidia_headers)
  add_executable(labelled-cuda-program cuda/labelled_program.c)
  target_link_libraries(labelled-cuda-program PRIVATE stand-in-cuda nvidia_headers)
  add_dependencies(test-cuda labelled-cuda-program)
endif()
