add_library(test_made_run STATIC made_run.c)
target_link_libraries(test_made_run PUBLIC gtally_run)

add_executable(made-runs made_runs.c)
target_link_libraries(made-runs PRIVATE test_made_run)
