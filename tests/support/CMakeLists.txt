file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC PkgConfig::CHECK ${JANSSON_ARCHIVE} m)

gtally_add_preloaded(sanitizer-loading sanitizers/loading.c)
target_compile_options(sanitizer-loading PRIVATE -O2) # for its tail call
add_dependencies(test_support sanitizer-loading)

configure_file(with-mesa.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-mesa COPYONLY)
