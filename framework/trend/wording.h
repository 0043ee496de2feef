/* A history's changes in words, for every format that people read. Users' text in them is not yet
 * made safe. */
#ifndef GTALLY_TREND_WORDING_H
#define GTALLY_TREND_WORDING_H

#include "compare/phrases.h"
#include "trend/changes.h"

#include <jansson.h>

/* "total", "Scene/Light" or "Scene/Light: blur". */
gtally_phrase gtally_history_work_phrase(const gtally_run_history *history,
                                         const gtally_history_work *work);

/* The run that has a step first; for a creep, "FIRST..LAST". */
gtally_phrase gtally_change_place_phrase(const gtally_run_history *history,
                                         const gtally_history_change *change);

/* "+2.1%"; empty unless `share` is finite. */
gtally_phrase gtally_signed_share_phrase(double share);

/* "shader, driver": what changed with it. */
gtally_phrase gtally_coincidence_phrase(const gtally_history_change *change);

/* "120 runs, from a1 to b2: 4 changes". */
gtally_phrase gtally_changes_phrase(const gtally_history_changes *changes);

/* The lines that a reader must have besides the rows: the runs that were left out, how their
 * conditions changed, and what could not be seen. An array of strings; NULL when memory runs out.
 */
json_t *gtally_history_notes(const gtally_history_changes *changes);

#endif
