pkg_check_modules(LIBDRM_AMDGPU REQUIRED libdrm_amdgpu)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
gtally_add_plugin(amd-telemetry SOURCES ${sources})
# Only libdrm's headers: the library is opened at run time.
target_include_directories(plugin-amd-telemetry SYSTEM PRIVATE ${LIBDRM_AMDGPU_INCLUDE_DIRS})
target_include_directories(plugin-amd-telemetry PRIVATE . ..)
target_link_libraries(plugin-amd-telemetry PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
