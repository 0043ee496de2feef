/* The portable names, in terms of whichever metrics a chip has.
 *
 * Which chip it is takes a while to learn, so the table lists each name as a reference to the same
 * name with CHIP_PREFIX before it, and that one is looked up only when it is wanted. */
#ifndef NVIDIA_METRICS_PORTABLE_H
#define NVIDIA_METRICS_PORTABLE_H

#include "metrics/parts.h"

#define CHIP_PREFIX "nvidia."

enum { PORTABLE_COUNT = 17, MOST_CANDIDATES = 6 };

typedef struct portable_name {
    gtally_counter_info listed;
    enum { FIRST_OF, GREATEST_OF } rule; /* of the candidates that the chip can sample */
    const char *candidates[MOST_CANDIDATES];
} portable_name;

extern const portable_name portable_names[PORTABLE_COUNT];

/* With no candidate to use, it names the first as a part, which the planner then finds absent. */
void write_portable_formula(const chip_metrics *metrics, const portable_name *portable,
                            char formula[FORMULA_BYTES]);

#endif
