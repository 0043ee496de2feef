# What an installation has besides the code, and the packages that `cpack` makes of it.
include(CMakePackageConfigHelpers)

configure_file(gputally.pc.in gputally.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gputally.pc DESTINATION lib/pkgconfig)

configure_file(gputallyConfig.cmake.in gputallyConfig.cmake @ONLY)
write_basic_package_version_file(gputallyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gputallyConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/gputallyConfigVersion.cmake DESTINATION lib/cmake/gputally)

add_custom_command(OUTPUT gputally.1 DEPENDS gputally-command make-man-page.sh VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man-page.sh $<TARGET_FILE:gputally-command> gputally.1)
add_custom_target(man-page ALL DEPENDS gputally.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gputally.1 DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME gputally)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/gputally)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
  DESTINATION share/doc/gputally PATTERN ".*" EXCLUDE PATTERN quickstart.sh EXCLUDE)

# These are linked in, so their notices go with the binaries.
foreach(package libevent-dev libinih-dev libjansson-dev liblz4-dev
    libsqlite3-dev libutf8proc-dev libxxhash-dev spirv-tools uthash-dev zlib1g-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION share/doc/gputally/linked RENAME ${package} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The gputally project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GPU performance counters for Vulkan, CUDA and OpenCL programs")
set(CPACK_PACKAGE_DESCRIPTION "A command and a C library that read a GPU's performance counters,
headless, and tell CI whether a program got slower.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS
  ${CMAKE_CURRENT_SOURCE_DIR}/copy_libraries.cmake ${CMAKE_CURRENT_SOURCE_DIR}/open_permissions.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libdrm-amdgpu1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "gfxreconstruct, glslang-tools, libvulkan-dev, mesa-drm-shim, openssh-client")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
