find_path(OPENCL_INCLUDE_DIR CL/cl_layer.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
gtally_add_plugin(opencl SOURCES ${sources}
  EXPORTS clGetLayerInfo clInitLayer clInitLayerWithProperties)
target_include_directories(plugin-opencl SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
target_compile_definitions(plugin-opencl PRIVATE CL_TARGET_OPENCL_VERSION=300 XXH_INLINE_ALL)
target_link_libraries(plugin-opencl PRIVATE Threads::Threads)
