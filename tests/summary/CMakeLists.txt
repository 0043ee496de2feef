gtally_add_suite(summary SOURCES summary.c LIBRARIES test_made_run)
