file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC PkgConfig::CHECK ${JANSSON_ARCHIVE} m)
