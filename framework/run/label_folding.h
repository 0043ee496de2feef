/* A run's tree of labels as a person reads it. Siblings whose names differ only by numbers are one
 * label, with the children of them all, and so are a label and such a one directly inside it. */
#ifndef GTALLY_RUN_LABEL_FOLDING_H
#define GTALLY_RUN_LABEL_FOLDING_H

#include "run/run.h"
#include "util/arena.h"

/* Each array is indexed by the run's labels. A folded label goes by the id of its first member, and
 * the last two arrays mean nothing for the other members. */
typedef struct gtally_label_folding {
    uint32_t *into;
    gtally_run_label *labels; /* with '#' for each number that varies */
    uint32_t *name_counts;    /* of the different names that it stands for */
    gtally_arena arena;
} gtally_label_folding;

/* It lasts no longer than the run. Release it even if this fails. */
gtally_status gtally_fold_labels(const gtally_run *run, gtally_label_folding *folding,
                                 gtally_error *error);

/* The same, but only where a folded label stands for at least `fewest` names. */
gtally_status gtally_fold_many_labels(const gtally_run *run, uint32_t fewest,
                                      gtally_label_folding *folding, gtally_error *error);
void gtally_label_folding_release(gtally_label_folding *folding);

#endif
