gtally_add_suite(programs SOURCES programs.c display.c)
gtally_add_suite(shims SOURCES shims.c)
