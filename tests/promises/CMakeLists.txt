gtally_add_suite(promises SOURCES promises.c LIBRARIES m)
