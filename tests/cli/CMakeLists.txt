add_executable(count-interrupts count_interrupts.c)

gtally_add_suite(cli-listing SOURCES listing_suite.c cases.c usage.c lists.c derive.c LIBRARIES gtally_headers)
