gtally_add_suite(structure-includes SOURCES includes.c)
gtally_add_suite(structure-names SOURCES names.c)
gtally_add_suite(structure-apis SOURCES apis.c)
