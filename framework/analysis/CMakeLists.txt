find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c capture/*.c)
add_library(gtally_analysis STATIC ${sources})
target_link_libraries(gtally_analysis PUBLIC gtally_core gtally_run PRIVATE ${CSV_LIBRARY})
