# The page's scripts and styles go into the command as they are, so the build needs no Node.js.

file(GLOB_RECURSE assets CONFIGURE_DEPENDS page/*.css page/*.js)
add_custom_command(OUTPUT assets.c DEPENDS embed.cmake ${assets} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=assets.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
add_library(gtally_page_assets STATIC assets.c)
target_link_libraries(gtally_page_assets PRIVATE gtally_headers)
target_link_libraries(gtally_report PRIVATE gtally_page_assets ${ZLIB_ARCHIVE} resolv)
