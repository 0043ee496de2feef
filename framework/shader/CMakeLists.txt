set(compiler_folder lib/gputally)

file(GLOB sources CONFIGURE_DEPENDS *.c analysis/*.c child/*.c input/*.c
  input/fossilize/*.c)
add_library(gtally_shader STATIC ${sources})
target_compile_definitions(gtally_shader PRIVATE
  GTALLY_COMPILER_PROGRAM="${compiler_folder}/gputally-compiler")
target_link_libraries(gtally_shader PUBLIC gtally_records gtally_spirv PRIVATE ${ZLIB_ARCHIVE})
gtally_publish(gtally_shader)

# SPIRV-Tools is C++, and stays out of the library by being linked only here.
file(GLOB sources CONFIGURE_DEPENDS compiler/*.c)
add_executable(gputally-compiler ${sources})
target_link_libraries(gputally-compiler PRIVATE
  gtally_shader ${SPIRV_TOOLS_ARCHIVE} stdc++ ${CMAKE_DL_LIBS})
set_target_properties(gputally-compiler PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${compiler_folder})
install(TARGETS gputally-compiler DESTINATION ${compiler_folder})
