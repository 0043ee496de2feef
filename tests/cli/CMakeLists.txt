add_executable(count-interrupts count_interrupts.c)

gtally_add_suite(cli-listing SOURCES listing_suite.c cases.c usage.c lists.c derive.c LIBRARIES gtally_headers)
gtally_add_suite(cli-measuring SOURCES measuring_suite.c cases.c passes.c failures.c process.c
  installation.c LIBRARIES gtally_headers test_simulated)
