file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC PkgConfig::CHECK ${JANSSON_ARCHIVE} m)

if(GTALLY_SANITIZE) # it is preloaded into shells and compilers too, so it must need no runtime
  add_library(keep-drivers MODULE sanitizers/keep_drivers.c)
  set_target_properties(keep-drivers PROPERTIES PREFIX "" COMPILE_OPTIONS "" LINK_OPTIONS "")
  add_dependencies(test_support keep-drivers)
endif()
