find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gtally_derive STATIC ${sources})
target_link_libraries(gtally_derive PUBLIC gtally_core PRIVATE ${CSV_LIBRARY})
