# Each folder here is a folder of share/gputally, in the build tree as in an installation.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.ini)
foreach(file IN LISTS files)
  get_filename_component(folder ${file} DIRECTORY)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/gputally/${file} COPYONLY)
  install(FILES ${file} DESTINATION share/gputally/${folder})
endforeach()
