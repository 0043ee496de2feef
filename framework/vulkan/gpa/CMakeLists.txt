file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(GPUPerfAPIVK SHARED ${sources})
target_compile_definitions(GPUPerfAPIVK PRIVATE VK_NO_PROTOTYPES)
# The host library comes first, so that the archive adds only arrays and names.
target_link_libraries(GPUPerfAPIVK PRIVATE gputally gtally_core ${CMAKE_DL_LIBS})
gtally_limit_exports(GPUPerfAPIVK ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# In a folder of its own, so that it replaces AMD's library only where the user asks.
set_target_properties(GPUPerfAPIVK PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally/gpa
  INSTALL_RPATH $ORIGIN/../.. BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS GPUPerfAPIVK DESTINATION lib/gputally/gpa)
