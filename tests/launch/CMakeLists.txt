add_executable(take-steps take_steps.c)
target_link_libraries(take-steps PRIVATE work_vulkan)

# Its offset table is read-only, and holds the addresses of what it calls.
add_executable(take-steps-hardened take_steps.c)
target_link_libraries(take-steps-hardened PRIVATE work_vulkan)
target_compile_options(take-steps-hardened PRIVATE -fno-plt)
target_link_options(take-steps-hardened PRIVATE LINKER:-z,relro,-z,now)

add_executable(without-loader without_loader.c)
target_include_directories(without-loader SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_link_libraries(without-loader PRIVATE ${CMAKE_DL_LIBS})

gtally_add_suite(launch SOURCES suite.c entry.c unmeasured.c endings.c reruns.c folders.c
  LIBRARIES gtally_launch)
add_dependencies(test-launch take-steps take-steps-hardened without-loader mock-work plugin-mock)

if(TARGET layer-32)
  find_library(VULKAN_LOADER_32 libvulkan.so.1 NO_DEFAULT_PATH
    PATHS $ENV{GTALLY_I386_ROOT}/usr/lib/i386-linux-gnu)
endif()
if(TARGET layer-32 AND VULKAN_LOADER_32)
  add_executable(take-steps-32 take_steps.c)
  gtally_mirror_as_32_bit(take-steps-32 work_vulkan)
  # That code keeps handles as pointers, which lavapipe's are.
  target_compile_options(take-steps-32 PRIVATE -Wno-int-conversion -Wno-int-to-pointer-cast)
  target_link_libraries(take-steps-32 PRIVATE ${VULKAN_LOADER_32})
  add_dependencies(take-steps-32 work_vulkan)
  add_dependencies(test-launch take-steps-32 layer-32 plugin-vulkan-32)
endif()
