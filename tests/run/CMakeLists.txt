add_library(test_made_run STATIC made_run.c)
target_link_libraries(test_made_run PUBLIC gtally_run)

add_executable(made-runs made_runs.c)
target_link_libraries(made-runs PRIVATE test_made_run)

gtally_add_suite(run SOURCES suite.c files.c checksum.c records.c joining.c merging.c
  LIBRARIES test_made_run)
gtally_add_suite(outputs SOURCES outputs.c LIBRARIES test_made_run)
gtally_add_suite(privacy SOURCES privacy.c LIBRARIES test_made_run)
add_dependencies(test-privacy named-work zoned-work)
