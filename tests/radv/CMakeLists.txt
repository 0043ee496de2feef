configure_file(with-radv.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-radv COPYONLY)
