/* The portable names, in terms of whichever metrics a chip has.
 *
 * Which chip it is takes a while to learn, so the table lists each name as a reference to the same
 * name with CHIP_PREFIX before it, and that one is looked up only when it is wanted. */
#ifndef NVIDIA_METRICS_PORTABLE_H
#define NVIDIA_METRICS_PORTABLE_H

#include "metrics/parts.h"

#define CHIP_PREFIX "nvidia."

enum { PORTABLE_COUNT = 17, DERIVED_COUNT = 5, MOST_UNITS = 6, MOST_CANDIDATES = 3 };

/* A part of the hardware. The first of its candidates that the chip can sample stands for it. */
typedef struct portable_unit {
    const char *name; /* for messages; a name's only unit needs none */
    const char *candidates[MOST_CANDIDATES];
    const char *last_only_on; /* the one chip on which the last candidate covers this unit */
    /* For a unit that shaders seldom use: a metric that is not worth a pass of its own unasked. */
    const char *stand_alone;
} portable_unit;

typedef struct portable_name {
    gtally_counter_info listed;
    portable_unit units[MOST_UNITS]; /* its value is the greatest of theirs */
} portable_name;

extern const portable_name portable_names[PORTABLE_COUNT];

/* Formulas over those, which take the place of the shipped ones of the same names. */
extern const gtally_counter_info derived_names[DERIVED_COUNT];

/* Returns the quality of its values, and warns of each unit that they leave out. With no unit at
 * all it has no value. With NULL `metrics` it names the first candidate as a part. */
gtally_quality write_portable_formula(const gtally_host *host, const chip_metrics *metrics,
                                      const portable_name *portable, char formula[FORMULA_BYTES]);

#endif
