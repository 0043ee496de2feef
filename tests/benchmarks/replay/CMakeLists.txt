configure_file(replay.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/replay.sh COPYONLY)
