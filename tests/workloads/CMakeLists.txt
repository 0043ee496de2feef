find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS vulkan/*.c)
add_library(test_vulkan STATIC ${sources})
target_link_libraries(test_vulkan PUBLIC PkgConfig::VULKAN_LOADER Threads::Threads)
gtally_embed_shaders(test_vulkan shaders/work.comp shaders/cover.vert shaders/work.frag)

file(GLOB sources CONFIGURE_DEPENDS known_work/*.c)
add_executable(known-work ${sources})
target_link_libraries(known-work PRIVATE test_vulkan)
