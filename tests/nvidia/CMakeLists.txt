add_executable(gpu-work gpu/work.c gpu/kernels.c)
target_link_libraries(gpu-work PRIVATE test_vulkan)
gtally_embed_shaders(gpu-work gpu/kernels.comp)
