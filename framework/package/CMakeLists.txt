# How other projects' builds find the installed library.
configure_file(gputally.pc.in gputally.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gputally.pc DESTINATION lib/pkgconfig)
