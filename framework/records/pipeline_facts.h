/* What is known of a pipeline besides its hash. The layers find it, a run keeps it in the table
 * `pipeline_facts`, and names are made of it. docs/names.md has the form of each value. */
#ifndef GTALLY_RECORDS_PIPELINE_FACTS_H
#define GTALLY_RECORDS_PIPELINE_FACTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum gtally_fact_kind {
    GTALLY_FACT_MODULE,
    GTALLY_FACT_SOURCE,
    GTALLY_FACT_ENTRY,
    GTALLY_FACT_LABEL,
    GTALLY_FACT_FUNCTION,
    GTALLY_FACT_VARIABLES,
    GTALLY_FACT_OPERATIONS,
    GTALLY_FACT_RESOURCES,
    GTALLY_FACT_INSTRUCTIONS,
    GTALLY_FACT_WORKGROUP,
    GTALLY_FACT_TARGET,
    GTALLY_FACT_VERTEX,
    GTALLY_FACT_CONSTANTS,
    GTALLY_FACT_QUALIFIERS,
    GTALLY_FACT_COUNT
} gtally_fact_kind;

extern const char *const gtally_pipeline_fact_names[GTALLY_FACT_COUNT];

/* GTALLY_FACT_COUNT for one that has no part in names, such as "registers". */
gtally_fact_kind gtally_pipeline_fact_named(const char *name);

/* The hash that a pipeline has in a run whose program makes it from a cache, with no SPIR-V. */
#define GTALLY_CACHED_FACT "cached"

/* Its name in full, as a plugin gives it. */
#define GTALLY_SIGNATURE_FACT "signature"

/* The first of `operations`, where there are cooperative matrices or vectors. */
#define GTALLY_MATRIX_OPERATION "matrix"

/* The value of `label` for a pipeline that also runs outside any one label. */
#define GTALLY_SEVERAL_LABELS "(none, or several)"

enum { GTALLY_SHARED_LABEL_BYTES = 48, GTALLY_QUALIFIER_BYTES = 96 };

/* Writes N for each number. */
void gtally_fold_numbers(char *label);

/* Follows the label that a pipeline always runs in: `shared` starts empty, and `label` is the
 * innermost around one more event, or "". Labels that differ only in numbers, or in what follows
 * " (", are one. Gives whether `shared` changed. */
bool gtally_share_label(char shared[GTALLY_SHARED_LABEL_BYTES], const char *label);

#endif
