/* Makes one sample of the parts of a render pass that was timed whole. */
#ifndef GTALLY_RUN_IMPORT_WHOLE_PASS_H
#define GTALLY_RUN_IMPORT_WHOLE_PASS_H

#include "run/import/sample_rows.h"

#include <gputally/plan.h>

/* It is empty while its row has no events. The caller frees `values.items`. */
typedef struct gtally_whole_pass {
    gtally_sample_row row; /* with the pass's first pipeline, and its render area as the grid */
    GTALLY_ARRAY(double) values;
    int64_t outer_label; /* the one that was open at its load */
    bool has_one_label;  /* over all of its work that has a pipeline */
} gtally_whole_pass;

/* False if memory ran out. */
bool gtally_whole_pass_add(gtally_whole_pass *pass, const gtally_plan *plan,
                           const gtally_sample_row *part);

#endif
