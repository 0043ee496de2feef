# These print, so only the command has them.
set(printing facts.c remarks_json.c summary.c)
add_library(gtally_compare STATIC ${printing})
target_link_libraries(gtally_compare PUBLIC gtally_check gtally_print)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${printing})
add_library(gtally_check STATIC ${sources})
target_link_libraries(gtally_check PUBLIC gtally_run gtally_numbers)
gtally_publish(gtally_check)
