# The instruction types are the opcodes of Khronos's grammar, and the categories its classes.
set(grammar ${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${grammar})
file(READ ${grammar} text)
string(REGEX REPLACE "[ \t\r\n]" "" text "${text}")
set(row "\"opname\":(\"[^\"]+\"),\"class\":(\"[^\"]+\"),\"opcode\":([0-9]+)")
string(REGEX MATCHALL "${row}" rows "${text}")
list(TRANSFORM rows REPLACE "${row}" "{\\1, \\2, \\3},\n")
list(JOIN rows "" rows)
file(CONFIGURE OUTPUT opcodes.inc CONTENT "${rows}")

# SPIRV-Tools is large and needs the C++ library, and the plugin is loaded into every measured
# program. So the code that lists SPIR-V is a library apart, opened when it is needed.
add_library(gputally-spirv MODULE isa.c listing.c module.c stand_ins.c)
target_include_directories(gputally-spirv SYSTEM PRIVATE
  ${SPIRV_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(gputally-spirv PRIVATE gtally_abi ${SPIRV_TOOLS_ARCHIVE} stdc++ m)
gtally_limit_exports(gputally-spirv ${CMAKE_CURRENT_SOURCE_DIR}/lister.map)
set_target_properties(gputally-spirv PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gputally)
install(TARGETS gputally-spirv DESTINATION lib/gputally)

target_sources(plugin-vulkan PRIVATE extension.c)
add_dependencies(plugin-vulkan gputally-spirv)
