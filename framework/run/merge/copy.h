/* Copies runs into a store, table by table, renumbering ids as the schema's references direct. */
#ifndef GTALLY_RUN_MERGE_COPY_H
#define GTALLY_RUN_MERGE_COPY_H

#include "run/read/contents.h"
#include "run/store/store.h"

/* Set `store`, and leave the rest zeroed. Release it even after a failure. */
typedef struct gtally_copier {
    gtally_store *store;
    GTALLY_ARRAY(struct gtally_copied_table *) tables;
} gtally_copier;

/* The facts and plans are those of `first`, which is copied first. The run's repeats are numbered
 * from `first_repeat`. */
gtally_status gtally_copy_run(gtally_copier *copier, const gtally_run *first, const gtally_run *run,
                              uint32_t first_repeat, gtally_error *error);
void gtally_copier_release(gtally_copier *copier);

#endif
