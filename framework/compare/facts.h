/* What a run is, apart from its rows: where it came from, and what its reader must be told. */
#ifndef GTALLY_COMPARE_FACTS_H
#define GTALLY_COMPARE_FACTS_H

#include "print/printer.h"
#include "run/rows.h"

/* Both have the summary of the repeat that `query` names, or else of all. It may be NULL. */

/* {"command", "date", ..., "adapters": [...], "notes": [...], "summary": {...}}, or NULL when
 * memory runs out. */
json_t *gtally_facts_json(gtally_run *run, const gtally_query *query);

/* The same with the command line as it is stored: `report` must give an older run's JSON unchanged.
 */
json_t *gtally_stored_facts_json(gtally_run *run, const gtally_query *query);

/* The lines above a table. Damage leaves out the summary, and is for the rows to report. */
void gtally_print_facts(gtally_run *run, const gtally_query *query, FILE *out);

#endif
