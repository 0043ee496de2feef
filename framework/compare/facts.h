/* What a run is, apart from its rows: where it came from, and what its reader must be told. */
#ifndef GTALLY_COMPARE_FACTS_H
#define GTALLY_COMPARE_FACTS_H

#include "print/printer.h"
#include "run/run.h"

/* {"command", "date", ..., "adapters": [...], "notes": [...]}, or NULL when memory runs out. */
json_t *gtally_facts_json(const gtally_run *run);

/* The lines above a table. */
void gtally_print_facts(const gtally_run *run, FILE *out);

#endif
