file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_records STATIC ${sources})
target_link_libraries(gtally_records PUBLIC gtally_core)

# The replayer keeps pointers to its functions.
add_library(replayer-hooks MODULE replayer_hooks/hooks.c)
target_link_libraries(replayer-hooks PRIVATE gtally_headers ${CMAKE_DL_LIBS})
target_link_options(replayer-hooks PRIVATE LINKER:-z,nodelete)
set_target_properties(replayer-hooks PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally)
install(TARGETS replayer-hooks DESTINATION lib/gputally)
