/* Labels, from a record file into a run. */
#ifndef GTALLY_RUN_IMPORT_LABELS_H
#define GTALLY_RUN_IMPORT_LABELS_H

#include "records/format.h"
#include "run/store/store.h"

/* The run's id for `text` inside the run's label `parent`. */
int64_t gtally_import_label(gtally_store *store, int64_t parent, const char *text);

/* `labels` has those that a file defines for its event records, and starts zeroed. */
void gtally_define_event_label(gtally_store *store, gtally_map *labels,
                               const gtally_reported_label_record *record);

/* The run's id for one of those, which joins the run when it is first used. One that the file lacks
 * was opened before a fork, and counts as none. */
int64_t gtally_use_event_label(gtally_store *store, const gtally_map *labels, uint64_t label);

#endif
