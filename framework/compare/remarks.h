/* What every report of a comparison says besides its rows: how much it could have seen, which work
 * came or went, and how the runs differ. */
#ifndef GTALLY_COMPARE_REMARKS_H
#define GTALLY_COMPARE_REMARKS_H

#include "compare/comparison.h"

typedef struct gtally_range {
    double least;
    double most;
} gtally_range;

/* Of one noisy counter over all the work that was compared, in percent of each piece's value. */
typedef struct gtally_sensitivity {
    const char *counter;
    bool known;
    gtally_range noise;
    gtally_range detectable;
} gtally_sensitivity;

/* Zeroed, it has seen nothing. */
typedef struct gtally_remarks {
    GTALLY_ARRAY(gtally_sensitivity) noisy;
    bool any_exact;
    bool is_sequential;
    GTALLY_ARRAY(const char *) lines; /* once they are written; not yet safe for any format */
    gtally_arena arena;               /* `failed` tells of any failed allocation */
} gtally_remarks;

/* Takes in one comparison of a value `whole`, in which a change of `detectable` would be seen. */
void gtally_remarks_observe(gtally_remarks *remarks, const gtally_measure *measure,
                            const gtally_estimate *estimate, double whole, double detectable);

void gtally_remarks_add(gtally_remarks *remarks, const char *line);

/* Only the lines on noise. */
void gtally_remarks_write_noise(gtally_remarks *remarks, const gtally_comparison *comparison);

gtally_status gtally_remarks_write(gtally_remarks *remarks, const gtally_comparison *comparison,
                                   gtally_error *error);

const char *gtally_remarks_method(const gtally_remarks *remarks);

/* Work that was added, removed or given another shader. */
typedef struct gtally_work_list {
    const char *key;
    const char *words;
    bool (*holds)(const gtally_item *item);
} gtally_work_list;

enum { GTALLY_WORK_LISTS = 3 };
extern const gtally_work_list gtally_work_lists[GTALLY_WORK_LISTS];

void gtally_remarks_release(gtally_remarks *remarks);

#endif
