file(GLOB sources CONFIGURE_DEPENDS vulkan/*.c)
add_library(test_vulkan STATIC ${sources})
target_include_directories(test_vulkan PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_vulkan PUBLIC PkgConfig::VULKAN_LOADER Threads::Threads)
gtally_embed_shaders(test_vulkan shaders/work.comp shaders/cover.vert shaders/work.frag)

file(GLOB sources CONFIGURE_DEPENDS known_work/*.c)
add_executable(known-work ${sources})
target_link_libraries(known-work PRIVATE test_vulkan)
set_target_properties(known-work PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally)
install(TARGETS known-work DESTINATION lib/gputally)
