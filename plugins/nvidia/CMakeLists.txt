# Only NVIDIA's headers: its libraries are opened at run time. The hints cover the CUDA toolkit's
# layouts and conda's.
set(roots $ENV{CUDA_PATH} $ENV{CUDA_HOME} /usr/local/cuda)
set(folders include extras/CUPTI/include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include
  targets/sbsa-linux/include)
find_path(NVML_INCLUDE_DIR nvml.h HINTS ${roots} PATH_SUFFIXES ${folders})
find_path(CUPTI_INCLUDE_DIR cupti_pmsampling.h HINTS ${roots} PATH_SUFFIXES ${folders})
find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${roots} PATH_SUFFIXES ${folders})
if(NOT (NVML_INCLUDE_DIR AND CUPTI_INCLUDE_DIR AND CUDA_INCLUDE_DIR))
  message(STATUS "Leaving out the NVIDIA plugin: it needs cuda.h, cupti_pmsampling.h and nvml.h. "
    "Set CUDA_PATH to a CUDA toolkit of version 12.8 or later")
  return()
endif()

# Before CUDA 13.1, cupti_profiler_host.h includes <string> and uses nothing from it.
file(CONFIGURE OUTPUT no-string/string CONTENT "")
add_library(nvidia_headers INTERFACE)
target_include_directories(nvidia_headers SYSTEM INTERFACE
  ${CUPTI_INCLUDE_DIR} ${NVML_INCLUDE_DIR} ${CUDA_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/no-string)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_plugin(nvidia SOURCES ${sources})
target_include_directories(plugin-nvidia PRIVATE .)
target_link_libraries(plugin-nvidia PRIVATE nvidia_headers m Threads::Threads ${CMAKE_DL_LIBS})
