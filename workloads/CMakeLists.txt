file(GLOB sources CONFIGURE_DEPENDS vulkan/*.c)
add_library(work_vulkan STATIC ${sources})
target_include_directories(work_vulkan PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(work_vulkan PUBLIC PkgConfig::VULKAN_LOADER Threads::Threads)
gtally_embed_shaders(work_vulkan shaders/work.comp shaders/cover.vert shaders/work.frag
  shaders/copy.comp shaders/arithmetic.comp shaders/sample.comp)

file(GLOB sources CONFIGURE_DEPENDS known_work/*.c)
add_executable(known-work ${sources})
target_link_libraries(known-work PRIVATE work_vulkan)
set_target_properties(known-work PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally)
install(TARGETS known-work DESTINATION lib/gputally)
