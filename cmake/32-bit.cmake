# The profiler layer for 32-bit programs, where the compiler and two i386 libraries are there.
# GTALLY_I386_ROOT may name a folder in which those are unpacked.
option(GTALLY_32_BIT "Build the layer for 32-bit programs too, if that is possible" ON)
if(NOT GTALLY_32_BIT OR GTALLY_SANITIZE OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

function(gtally_find_32_bit_library variable name)
  find_library(${variable} ${name} NO_DEFAULT_PATH
    PATHS $ENV{GTALLY_I386_ROOT}/usr/lib/i386-linux-gnu /usr/lib/i386-linux-gnu /usr/lib32)
endfunction()

gtally_find_32_bit_library(INIH_ARCHIVE_32 libinih.a)
gtally_find_32_bit_library(JANSSON_ARCHIVE_32 libjansson.a)
if(INIH_ARCHIVE_32 AND JANSSON_ARCHIVE_32)
  try_compile(GTALLY_HAS_32_BIT SOURCE_FROM_CONTENT main.c "#include <errno.h>\nint main(void) {}"
    NO_CACHE COMPILE_DEFINITIONS -m32 LINK_OPTIONS -m32)
endif()
if(NOT GTALLY_HAS_32_BIT)
  message(STATUS "No layer for 32-bit programs: it needs gcc-multilib, libinih-dev:i386 and libjansson-dev:i386")
  return()
endif()

# Gives `target` the C files of the other targets, to compile as they do but for 32 bits. SSE keeps
# the arithmetic that of a 64-bit build, and NaNs' payloads whole.
function(gtally_mirror_as_32_bit target)
  foreach(original IN LISTS ARGN)
    get_target_property(sources ${original} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.c$")
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:${original},INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${original},COMPILE_DEFINITIONS>)
  endforeach()
  target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
  # Pointers and handles are both made 64-bit keys. Other warnings are for the native build to stop.
  target_compile_options(${target} PRIVATE -m32 -msse2 -mfpmath=sse -Wno-psabi
    -Wno-pointer-to-int-cast -Wno-error)
  target_link_options(${target} PRIVATE -m32)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# A prefix of its own, since each part finds the others relative to its file.
set(prefix lib/gputally/32-bit)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${prefix})
file(CREATE_LINK ../../../share ${PROJECT_BINARY_DIR}/${prefix}/share SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/${prefix}/share DESTINATION ${prefix})

add_library(gtally_layer_base_32 STATIC)
gtally_mirror_as_32_bit(gtally_layer_base_32
  gtally_util gtally_spirv gtally_core gtally_records gtally_in_program gtally_registry gtally_queries
  gtally_layer_common)

add_library(layer-32 MODULE)
gtally_mirror_as_32_bit(layer-32 VkLayer_gputally)
target_link_libraries(layer-32 PRIVATE gtally_layer_base_32 ${INIH_ARCHIVE_32} ${JANSSON_ARCHIVE_32} m)
target_link_options(layer-32 PRIVATE $<TARGET_PROPERTY:VkLayer_gputally,LINK_OPTIONS>)
set_target_properties(layer-32 PROPERTIES
  OUTPUT_NAME VkLayer_gputally LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${prefix}/lib)
install(TARGETS layer-32 DESTINATION ${prefix}/lib)
gtally_add_profiler_manifests(_32 32 ${prefix}/lib)

add_library(plugin-vulkan-32 MODULE)
gtally_mirror_as_32_bit(plugin-vulkan-32 plugin-vulkan)
target_link_options(plugin-vulkan-32 PRIVATE $<TARGET_PROPERTY:plugin-vulkan,LINK_OPTIONS>)
set_target_properties(plugin-vulkan-32 PROPERTIES PREFIX "" OUTPUT_NAME vulkan
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${prefix}/lib/gputally/plugins)
install(TARGETS plugin-vulkan-32 DESTINATION ${prefix}/lib/gputally/plugins)
