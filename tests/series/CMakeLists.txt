gtally_add_plugin(metronome SOURCES metronome.c
  OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/metronome-plugin)

gtally_add_suite(series SOURCES api.c blur.c commands.c shares.c suite.c LIBRARIES gtally_run)
add_dependencies(test-series known-work plugin-metronome)
